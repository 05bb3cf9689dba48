import assert from "node:assert/strict";
import { test } from "node:test";
import { readKnowledgeFile } from "../../src/evidence/knowledge/entries.ts";
import { validateKnowledge } from "../../src/evidence/knowledge/validate.ts";

const found = (...lines) => validateKnowledge(lines.join("\n")).map(({ line, code }) => `${line} ${code}`);
const fact = (claim) => `- [FACT] ${claim} — Source: Manual, 2024, https://a.example/H1`;

test("an entry reads the same however a person types it", () => {
  for (const text of [
    "- [FACT] Es rápido — Source: Manual <!-- id: F1 -->",
    "\ufeff* [dato] F1: Es rápido - Fuente: Manual\r\n",
    "1. **[Fact]** **F1**: Es rápido | **Source:** Manual",
    "•\t`[HECHO]` F1. Es\n  rápido\n  - source: Manual",
    "\x1b[32m- [FACT] F1: Es rápido — Source: Manual\x1b[0m",
    "[FACT] F1: Es ra\u0301pido\nSource: Manual",
  ]) {
    const read = readKnowledgeFile(text).map(({ line, id, tag, claim, source }) => [line, id, tag, claim, source]);
    assert.deepEqual(read, [[1, "F1", "FACT", "Es rápido", "Manual"]], text);
  }
});

test("examples, comments, links and lists of other things are not entries", () => {
  const text =
    "```\n- [FACT] x\n```\n<!--\n- [FACT] y\n-->\n## Sources\n- [Manual](docs/manual.md)\n- A book\n## Facts\n- (none)";
  assert.deepEqual(readKnowledgeFile(text), []);
});

test("missing, unknown and misplaced tags and reused ids are found on their lines", () => {
  assert.deepEqual(
    found(
      "## Verified facts",
      "- no tag",
      "- [TRUE] a",
      "- [hipótesis: H1] b",
      "## Hypotheses",
      "- [HYPOTHESIS: H1] c",
    ),
    [2, 3, 4, 6].map((line) => `${line} TAG_CONSISTENCY`),
  );
});

test("a fact needs a source, and evidence must exist", () => {
  assert.deepEqual(
    found(
      "- [FACT] a",
      "- [DATO] b — Fuente: TBD",
      "- [VERIFIED] c",
      "- [SYNTHESIS] d | Evidence: C9",
      fact("e"),
      "- [VERIFIED: test] f",
    ),
    [1, 2, 3, 4].map((line) => `${line} SOURCE_COMPLETENESS`),
  );
});

test("an inference verifies nothing, and evidence may not loop", () => {
  assert.deepEqual(
    found(
      "- [SÍNTESIS] I1: a",
      "- [VERIFIED: I1] b",
      "- [VERIFIED: synthesis] c",
      "- [HYPOTHESIS: H1] d | Evidence: H2",
      "- [HYPOTHESIS: H2] e | Evidence: H1, I1",
      fact("f"),
    ),
    [2, 3, 4, 5].map((line) => `${line} CIRCULAR_REF`),
  );
});

test("a refuted claim may not be leaned on or restated", () => {
  assert.deepEqual(
    found(
      "- [REFUTED: measured] R1: Locks are free.",
      "- [HYPOTHESIS: H1] a | Evidence: R1",
      fact("locks are free"),
      "- [OPEN] Why did R1 fail?",
    ),
    [2, 3].map((line) => `${line} REFUTED_CONTAMINATION`),
  );
});

test("a contradiction is a finding until an open question names both sides", () => {
  const lines = [
    fact("F1: A writer blocks readers"),
    fact("F2: A writer doesn't block readers"),
    `${fact("F3: It waits")} | Contradicts: F1`,
  ];
  assert.deepEqual(found(...lines), ["2 CONTRADICTION_UNREGISTERED", "3 CONTRADICTION_UNREGISTERED"]);
  assert.deepEqual(found(...lines, "## Preguntas abiertas", "- ¿F1 o F2?", "- F1 y F30"), [
    "3 CONTRADICTION_UNREGISTERED",
  ]);
});

test("in a line with an id comment, a bare id is evidence and a test's name is not", () => {
  const lines = ["- [SYNTHESIS] a <!-- id: I1 -->", "- [VERIFIED: I1] b <!-- id: C1 -->"];
  const tests = ["- [VERIFIED: parses I1 headers] c <!-- id: R1 -->", "- [VERIFIED: R2] d <!-- id: R2 -->"];
  assert.deepEqual(found(...lines, ...tests), ["2 CIRCULAR_REF"]);
});

test("a heading that denies or hedges a verdict does not promise it", () => {
  const guess = "- [HYPOTHESIS: H1] It is fast";
  for (const heading of ["No verificados", "Not verified", "2. Parcialmente verificadas", "Verified: no"])
    assert.deepEqual(found(`## ${heading}`, guess), [], heading);
  assert.deepEqual(found("## No refutados", fact("It is fast")), []);
  assert.deepEqual(found("## Hechos verificados", guess), ["2 TAG_CONSISTENCY"]);
});
