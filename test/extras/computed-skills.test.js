import assert from "node:assert/strict";
import { test } from "node:test";
import { negativeResults, negativeResultsText } from "../../src/extras/negative-results.ts";
import { MANUAL } from "../../src/protocol/action.ts";
import { abort, claim, fail } from "../../src/runtime/index.ts";
import { converse } from "../conversation/conversation.js";
import { devSession } from "../modes/dev-session.js";
import { researchSession } from "../modes/research-session.js";
import { lesson } from "../modes/teach-session.js";
import { verdictFor } from "../support/learn-agent.js";
import { newProject, open } from "../support/project.js";

const FAILURE = "[method] C1: nothing is left out.";
const failIt = (work) => Object.assign(work, { reply: verdictFor(work.prompt, "method") });
const typed = async (root, name, text) => (await converse(root).send({ kind: "command", name, text })).text;

test("a gate that failed and then passed keeps its failure word for word, as does a low score", async () => {
  const session = await open();
  assert.match(session.cli(["negative-results"]).stdout, /None so far/);
  await session.step();
  await session.step(failIt);
  await session.runTo("task01.evaluate");
  await session.step(({ result }) => {
    result.scores.clarity = 2;
    result.fixes = [{ dimension: "clarity", file: "deliverables/domain-map.md", fix: "Explain <ETag> & co." }];
  });
  await session.runTo();
  assert.deepEqual(
    session
      .cli(["negative-results", "--json"])
      .json()
      .failed_gates.map(({ gate, verdict, failures }) => [gate, verdict, failures]),
    [
      ["GATE_1_LEARN", "FAIL", [FAILURE]],
      ["task01", "FAIL", ["[clarity] Explain <ETag> & co."]],
    ],
  );
  assert.equal(await typed(session.root, "negative-results", ""), session.cli(["negative-results"]).stdout.trimEnd());
});

test("a refuted hypothesis is listed with what refuted it", async () => {
  const session = await researchSession({ period: 2 });
  await session.go("document.write");
  assert.match(
    session.cli(["negative-results"]).stdout,
    /## Refuted claims\n\n- H1: .+\n {2}- Refuted by: experiment E1/,
  );
});

test("a lost branch is listed with its receipt, and a source that could not be read with its reason", async () => {
  const session = await researchSession({ files: { "docs/empty.txt": "" }, sources: ["docs/empty.txt"] });
  await session.go("retrieve");
  const { id } = session.state().actions.at(-1);
  await claim(session.place, id, MANUAL);
  await fail(session.place, id, MANUAL, { reason: "timeout" });
  const { lost_branches, dropped_sources } = negativeResults(session.place);
  assert.deepEqual(lost_branches, [{ branch: "retrieve/angle-3", receipt: "timeout" }]);
  assert.deepEqual(
    dropped_sources.map(({ location }) => location),
    ["docs/empty.txt"],
  );
});

test("a design's discarded options are listed with what was chosen, and a critic of several gates once", async () => {
  let calls = 0;
  const edits = new Proxy({}, { get: () => (work) => !work.result && calls++ === 0 && failIt(work) });
  const session = await devSession({ edits });
  await session.go("baseline");
  const { discarded, failed_gates } = negativeResults(session.place);
  assert.deepEqual(discarded, [{ id: "D1", options: "BigInt", chosen: "Plain numbers", reason: "Inputs are small" }]);
  assert.equal(failed_gates.length, 1);
});

test("a lesson's failures are withheld while it runs, and after it is aborted", async () => {
  const session = await lesson();
  while (session.state().actions[0].role !== "cs-scientist-critic") await session.step();
  await session.step(failIt);
  assert.match(session.cli(["negative-results"]).stdout, /GATE_1_TEACH: FAIL.*\n.*withheld/);
  await abort(session.place);
  assert.equal(negativeResults(session.place).failed_gates[0].failures, null);
});

test("/kb-validate needs no session for a path, and reads a file as people save it like a clean one", async () => {
  const lines = [
    "# Knowledge base",
    "",
    "- [FACT] Ice floats — Source: Optics, 1999, https://a.example/",
    "- [FACT] Bare",
  ];
  const loose = `\ufeff${lines.join("\r\n").replace("- [FACT]", "* [fact]").replace("- [FACT]", "+ [Fact]")}\r\n`;
  const { root } = newProject({ "clean.md": lines.join("\n"), "mis notas/kb.md": loose });
  const clean = await typed(root, "kb-validate", "clean.md");
  assert.match(clean, /^clean\.md:4: SOURCE_COMPLETENESS .*\nclean\.md: 2 entries, 1 finding\.$/);
  for (const spelling of ["mis notas/kb.md", '"mis notas/kb.md"', "@mis notas/kb.md"])
    assert.equal(await typed(root, "kb-validate", spelling), clean.replaceAll("clean.md", "mis notas/kb.md"));
  assert.match(await typed(root, "kb-validate", "gone.md"), /gone\.md does not exist/);
  assert.match(await typed(root, "kb-validate", ""), /no session/i);
});

test("/kb-validate takes a session by default or by the start of its id", async () => {
  const session = await open();
  await session.runTo();
  for (const named of ["", "pack"])
    assert.match(await typed(session.root, "kb-validate", named), /knowledge_base\.md: 1 entry, 0 findings/);
});

test("a failed gate with no reason on record is not said to withhold one", () => {
  const textOf = (failures) =>
    negativeResultsText({
      session: "s",
      refuted: [],
      failed_gates: [{ gate: "GATE_1", verdict: "FAIL", action: "a3", branch: null, failures }],
      discarded: [],
      lost_branches: [],
      dropped_sources: [],
    });
  assert.match(textOf([]), /at a3\n {2}- No reason is on record/);
  assert.match(textOf(null), /at a3\n {2}- The reasons are withheld/);
});
