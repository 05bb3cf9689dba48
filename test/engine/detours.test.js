import assert from "node:assert/strict";
import { test } from "node:test";
import { learnAgent, SCORES } from "../support/learn-agent.js";
import { open } from "../support/project.js";

const CONTRACT = "output/pack/_agent/learning-contract.md";
const MAP = "output/pack/deliverables/domain-map.md";
const EXERCISES = "output/pack/deliverables/exercises.md";

async function editAndRejudge(session, path) {
  session.write(path, "# Edited by hand\n");
  await session.answer("rejudge");
}

test("a contract that waits for its critic is still judged after a deliverable changes too", async () => {
  const session = await open();
  await session.runTo("task02.build");
  await editAndRejudge(session, CONTRACT);
  await editAndRejudge(session, MAP);
  assert.equal((await session.due()).agent_type, "cs-scientist-critic");
  await session.step();
  assert.deepEqual([session.view().gates.GATE_1_LEARN, session.state().step], ["pass", "task01.evaluate"]);
});

test("a task that waits for its evaluator is still judged after a later task's file changes", async () => {
  const session = await open();
  await session.runTo("task03.build");
  await editAndRejudge(session, MAP);
  await editAndRejudge(session, EXERCISES);
  await session.runTo();
  const { tasks } = JSON.parse(session.read("output/pack/_run/state.json"));
  assert.deepEqual([tasks.task01.judgment, tasks.task02.judgment], ["PASS", "PASS"]);
});

test("a builder that is blocked part way through a repair has its reason shown and its edits kept", async () => {
  const session = await open({ agent: learnAgent({ failures: { task01: 1 } }) });
  await session.runTo("task01.repair");
  await session.step((work) => {
    work.files = { [MAP]: "# Half repaired\n" };
    work.result = { status: "blocked", reason: "Two fixes contradict each other." };
  });
  assert.match(await session.prompt(), /Two fixes contradict each other/);
  await session.answer("retry");
  await session.answer("Follow the first.");
  assert.match(await session.prompt(), /Follow the first/);
  assert.equal(session.read(MAP), "# Half repaired\n");
});

test("scores that a builder leaves in the next action's folder do not count as the evaluator's", async () => {
  const session = await open();
  await session.runTo("task01.build");
  await session.step((work) => {
    work.files[session.file("actions/a4/result.json")] = JSON.stringify({ status: "done", scores: SCORES });
  });
  assert.equal((await session.due()).id, "a4");
  const { accepted } = await session.step((work) => {
    work.result = null;
  });
  assert.equal(accepted, false);
  assert.equal((await session.step()).accepted, true);
});

test("a worker that writes its result again after it was accepted changes nothing", async () => {
  const session = await open();
  await session.step();
  session.write(session.file("actions/a1/result.json"), '{"status":"done","title":"Second thoughts"}');
  await session.runTo();
  assert.match(session.read("output/pack/README.md"), /Caches without surprises/);
});
