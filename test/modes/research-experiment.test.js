import assert from "node:assert/strict";
import { test } from "node:test";
import { validateKnowledge } from "../../src/protocol/knowledge-file.ts";
import { redo } from "../../src/runtime/index.ts";
import { scriptText } from "../support/research-agent.js";
import { researchSession } from "./research-session.js";

const withScript = (code) => (work) => Object.assign(work.result.experiment.script, { code });
const scriptPath = (session) => /Read it first: (.+)/.exec(session.question())[1];
const runs = (session) => session.log().filter(({ action_type }) => action_type === "verifier_run").length;

test("the person can read the script before anything runs, and skipping leaves the hypothesis untested", async () => {
  const session = await researchSession();
  await session.go("experiment.confirm");
  assert.equal(session.read(scriptPath(session)), `${scriptText(10)}\n`);
  assert.match(session.question(), /ratio < 0\.5/);
  await session.answer("skip");
  await session.go();
  assert.equal(runs(session), 0);
  assert.equal(session.tag("H1"), "HYPOTHESIS");
  assert.match(session.state().outcome, /^SUCCESS.*\(hypothesis not tested\)$/);
});

test("a script that changes after approval is not run", async () => {
  const session = await researchSession();
  await session.go("experiment.confirm");
  const path = scriptPath(session);
  await session.answer("run");
  session.write(path, 'console.log("METRIC ratio=0")');
  await session.go();
  assert.equal(runs(session), 0);
  assert.deepEqual(session.action().options, ["restore", "rejudge"]);
});

test("a refutation is a success, and stays on record when the person has the experiment redone", async () => {
  const session = await researchSession({ period: 2 });
  await session.go("document.write");
  assert.equal(session.tag("H1"), "REFUTED");
  assert.deepEqual(validateKnowledge(session.text("knowledge_base.md")), []);
  await redo(session.place, "EXPERIMENT");
  session.edits.experiment = ({ result }) => Object.assign(result.experiment.metric, { threshold: 2 });
  await session.go();
  assert.match(session.state().outcome, /^SUCCESS.*\(experiment redone after a result\)$/);
  assert.match(session.text("negative_results.md"), /## E1 on H1: refuted[\s\S]*ratio < 0\.5[\s\S]*Values: 1, 1/);
  assert.match(session.text("report.md"), /An earlier experiment, E1 on H1, ended refuted/);
});

test("runs that disagree are inconclusive, and the hypothesis stays one", async () => {
  const code = `import { existsSync, writeFileSync } from "node:fs";
console.log("METRIC ratio=" + (existsSync("ran") ? 0.9 : 0.1));
writeFileSync("ran", "");`;
  const session = await researchSession({ edits: { experiment: withScript(code) } });
  await session.go();
  assert.equal(session.tag("H1"), "HYPOTHESIS");
  assert.match(session.state().outcome, /\(experiment inconclusive\)$/);
  assert.match(session.text("negative_results.md"), /inconclusive[\s\S]*Values: 0\.1, 0\.9/);
});

test("a script that keeps failing with no value is sent back twice, and verifies nothing", async () => {
  const session = await researchSession({
    edits: { experiment: withScript("process.exitCode = 3;") },
  });
  await session.go("synthesize.write");
  assert.equal(runs(session), 3);
  assert.equal(session.tag("H1"), "HYPOTHESIS");
  assert.match(session.text("negative_results.md"), /it failed \(3\)/);
});

test("the person's own runs are judged by the same threshold, and the record says who ran them", async () => {
  const session = await researchSession();
  await session.go("experiment.confirm");
  await session.answer("myself");
  await assert.rejects(session.answer("It worked."), /METRIC ratio=NUMBER/);
  await session.answer("run 1\r\nMETRIC ratio=0.7 METRIC ratio=0,8");
  await session.go();
  assert.equal(runs(session), 0);
  assert.match(session.text("knowledge_base.md"), /\[REFUTED: experiment E1, run by the person/);
  assert.match(session.text("report.md"), /Values: 0\.7, 0\.8/);
  assert.match(session.state().outcome, /^SUCCESS:\S+$/);
});

test("an experiment with no script goes straight to the person", async () => {
  const session = await researchSession({ edits: { experiment: ({ result }) => delete result.experiment.script } });
  await session.go();
  assert.match(session.question(), /Carry out this experiment 2 times[\s\S]*METRIC ratio=NUMBER/);
});

test("a script's name and interpreter carry no shell syntax, and where no experiment is possible the report says why", async () => {
  const session = await researchSession();
  await session.go("experiment");
  const { problems } = await session.step(({ result }) =>
    Object.assign(result.experiment.script, { file: "../a b.mjs", interpreter: "cd src && node" }),
  );
  assert.deepEqual(
    problems.map((problem) => problem.split(" ")[0]),
    ["script.file", "script.interpreter"],
  );
  await session.step((work) =>
    Object.assign(work, { result: { status: "done", not_possible: "It needs a furnace." } }),
  );
  await session.go();
  assert.match(session.text("report.md"), /It needs a furnace/);
  assert.match(session.state().outcome, /\(hypothesis not tested\)$/);
});
