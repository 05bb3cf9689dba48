import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { readLooseJson } from "../../src/protocol/loose-json.ts";
import { decodeText, jsonLine, looksBinary } from "../../src/protocol/text.ts";
import { readVerdict } from "../../src/protocol/verdict.ts";

const PASS =
  "[RETURN → cs-scientist-critic]\n---\nVERDICT: PASS\nGATE: G\nCRITERIA:\n- C1: met. Yes.\n- C2: met. Also.\nFAILURES: none\n---";

test("a result is read through fences, a BOM, CRLF, trailing commas and bold keys", () => {
  const value = { status: "done", code: "```js\nx\n```" };
  const json = JSON.stringify(value, null, 1);
  for (const text of [
    `\uFEFF${json.replaceAll("\n", "\r\n")}`,
    `Here it is:\n\`\`\`json\n${json}\n\`\`\`\n`,
    json.replace("\n}", ",\n}"),
    json.replace('"status"', '**"status"**'),
    json.replace('"status"', '"**status**"'),
  ]) {
    assert.deepEqual(readLooseJson(text), { value }, text);
  }
});

test("a verdict is read through the ways that models dress it", () => {
  for (const reply of [
    `Here is my review.\n\`\`\`\n${PASS}\n\`\`\``,
    PASS.replaceAll("\n", "\r\n"),
    PASS.replace(/^(\w+):/gm, "**$1:**").replace("PASS", "**PASS**"),
    PASS.replace(/^(\w+):/gm, "**$1**:"),
    PASS.replace(/- (C\d): met\./g, "* **$1** — Met:"),
    PASS.replace(/- (C\d): met\./g, "$1 (bounded): met, since"),
    PASS.replace("FAILURES: none", "FAILURES:\n- None."),
    PASS.replace("FAILURES: none", "FAILURES: None identified."),
    PASS.split("\n").slice(2, -1).join("\n"),
  ]) {
    assert.equal(readVerdict(reply, "G", 2).value?.verdict, "PASS", reply);
  }
});

test("a verdict that could be read two ways is refused", () => {
  for (const reply of [
    PASS.replace("PASS", "PASS or FAIL"),
    PASS.replace("GATE:", "VERDICT: FAIL\nGATE:"),
    PASS.replace("- C2: met. Also.", "- C2: met. Also.\n- C2: unmet. No."),
    PASS.replace("C2: met.", "C2: partly met."),
    PASS.replace("C2: met.", "C2: met/unmet."),
    PASS.replace("met. Also.", "met"),
    PASS.replace("FAILURES: none", "FAILURES:\n- [method] It is vague."),
  ]) {
    assert.ok(readVerdict(reply, "G", 2).problems, reply);
  }
});

test("no shuffle of a verdict's lines passes without both criteria met", () => {
  const pieces = [...PASS.split("\n"), "- C2: unmet. No.", "VERDICT: FAIL", "```", ""];
  fc.assert(
    fc.property(fc.shuffledSubarray(pieces), (lines) => {
      const passed = readVerdict(lines.join("\n"), "G", 2).value?.verdict === "PASS";
      return !passed || ["VERDICT: PASS", "- C1: met. Yes.", "- C2: met. Also."].every((line) => lines.includes(line));
    }),
    { seed: 1, numRuns: 2000, examples: [[PASS.split("\n")]] },
  );
});

test("text reads the same in each encoding that people save", () => {
  const text = "¿Qué es “caché”?\nDos líneas.\n";
  const saved = [
    Buffer.from(`\uFEFF${text.replaceAll("\n", "\r\n")}`),
    Buffer.from(`\uFEFF${text}`, "utf16le"),
    Buffer.from(`\uFEFF${text}`, "utf16le").swap16(),
    Buffer.from(text.replace("“", "\x93").replace("”", "\x94"), "latin1"),
  ];
  for (const bytes of saved) assert.equal(decodeText(bytes), text);
  assert.equal(looksBinary(text), false);
  assert.equal(looksBinary(decodeText(Buffer.from("89504e470d0a1a0a0000000d49484452", "hex"))), true);
});

test("a JSON line holds nothing that another tool takes for a line end", () => {
  assert.equal(jsonLine("a\u2028b\u2029c\u0085"), '"a\\u2028b\\u2029c\\u0085"');
});

test("a criterion's reason keeps its asterisks and backticks", () => {
  const reply = PASS.replace("C2: met. Also.", "**C2: met.** `x` is 2*3*4.");
  assert.equal(readVerdict(reply, "G", 2).value.criteria[1].reason, "`x` is 2*3*4.");
});
