// A sample of `npm run crashes`, and the points at which it has found faults.
import assert from "node:assert/strict";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as runtime from "../../src/runtime/index.ts";
import { injected } from "../../stress/crash/faults.js";
import { filesUnder, LITTER } from "../../stress/crash/record.js";
import { newStage, underPreload } from "../../stress/crash/stage.js";
import { cleanRun, trial } from "../../stress/crash/trial.js";
import { devAgent, REQUEST, TEST_COMMAND } from "../support/dev-agent.js";
import { learnAgent } from "../support/learn-agent.js";
import { newProject, open, QUESTION } from "../support/project.js";

const kill = (when, match) => ({ fault: "kill", when, match });
const full = (match) => ({ fault: "full", match, folder: "/", lasting: true, share: 0.5 });

/** Runs a command that meets each of `points`. */
async function strike(project, args, ...points) {
  const log = join(newProject().root, "faults.jsonl");
  writeFileSync(log, "");
  const { run, notes } = underPreload(project.root, project.env, log);
  const outcome = await run({ args }, { points: points.map((point, id) => ({ id, program: "main", ...point })) });
  assert.equal(outcome.hits.length, points.length, outcome.stderr);
  return { ...outcome, notes };
}

/** Does the due worker's job, and gives the command that hands it in. */
async function delivered(session, agent) {
  const { id, resume } = await session.due();
  for (const [path, text] of Object.entries(agent(await session.prompt()).files)) session.write(path, text);
  return { id, args: ["submit", id, "--instance", resume ?? `agent-${id}`] };
}

async function atItsCommand() {
  const session = await open({
    mode: "dev",
    topic: REQUEST,
    agent: devAgent(),
    settings: { depth: "quick" },
    allowCommands: [TEST_COMMAND],
  });
  const first = () => session.state().actions[0];
  while (first().kind !== "run_command") {
    if (first().kind === "observe") await session.due();
    else await (first().kind === "human_gate" ? session.answer("go") : session.step());
  }
  return { session, program: `perform ${first().id}` };
}

test("a learn session killed at seeded points ends as a clean run does", async () => {
  const reference = await cleanRun(newProject().root, { mode: "learn" });
  const { hits, problem } = await trial(
    newStage(newProject().root),
    reference,
    injected("kill", reference.trace, "ci", 0.4),
  );
  assert.equal(problem, null);
  assert.ok(hits.length >= 5, `only ${hits.length} kills struck`);
});

test("a report gains its round once, whichever side of the journal line the kill falls on", async () => {
  const agent = learnAgent({ failures: { task01: 1 } });
  const session = await open({ agent });
  await session.runTo("task01.repair");
  await session.runTo("task01.evaluate");
  const report = "output/pack/_agent/review-reports/task01-evaluation.md";
  const before = session.read(report);
  const { id, args } = await delivered(session, agent);
  await strike(session, args, kill("before", "^write .*journal.jsonl$"));
  assert.deepEqual([(await session.due()).id, session.read(report)], [id, before]);
  await strike(session, args, kill("after", "^write .*journal.jsonl$"));
  await strike(session, ["next"], kill("before", "^rename .*task01-evaluation.md$"));
  assert.equal((await session.due()).agent_type, "mastery-builder");
  assert.ok(session.read(report).startsWith(before));
  assert.equal(session.read(report).match(/^## /gm).length, 2);
  assert.deepEqual(
    filesUnder(session.root).filter((path) => LITTER.test(path)),
    [],
  );
});

test("a start that is killed leaves no session or a whole one, whose result keeps its name", async () => {
  const project = newProject();
  const args = ["start", "learn", QUESTION, "--name", "pack"];
  await strike(project, args, kill("before", "^rename .*journal.jsonl$"));
  assert.match(project.cli(["next"]).stderr, /There is no session/);
  await strike(project, args, kill("after", "^rename .*/pack_learn_\\d+$"));
  await open({ project });
  assert.equal(readdirSync(join(project.root, ".cs-scientist")).filter((name) => /^pack/.test(name)).length, 2);
  assert.equal(readdirSync(join(project.root, "output")).length, 2);
});

test("on a full disk a result is refused and not kept, or kept and acknowledged", async () => {
  const session = await open();
  const { id, args } = await delivered(session, learnAgent());
  for (const match of ["^write .*journal.jsonl$", "^fsync .*journal.jsonl$"]) {
    const { code, stderr } = await strike(session, args, full(match));
    assert.deepEqual([code, (await session.due()).id], [1, id]);
    assert.match(stderr, /The disk is full\. Free some space/);
  }
  const { code, stderr } = await strike(session, args, full("^write .*session_state"));
  assert.equal(code, 0);
  assert.match(stderr, /This is recorded, but .*The disk is full/);
  assert.equal((await session.due()).agent_type, "cs-scientist-critic");
  assert.equal(session.view().last_agent, "question-planner");
});

test("a view that the last journal line still owes is not taken for one that was moved away", async () => {
  const session = await open();
  session.remove("output/pack/_run/run-log.md");
  await strike(session, ["abort"], kill("after", "^write .*journal.jsonl$"));
  await session.due();
  assert.ok(session.has("output/pack/_run/run-log.md"));
  session.remove("output/pack/_run/run-log.md");
  await session.due();
  assert.ok(!session.has("output/pack/_run/run-log.md"));
});

test("a hint that is sent again reaches its worker once", async () => {
  const session = await open();
  await runtime.hint(session.place, "Mind the proxies.");
  await runtime.hint(session.place, "Mind the proxies.");
  assert.equal((await session.prompt()).split("Mind the proxies.").length, 2);
});

test("a command whose process was killed has ended before it runs again", async () => {
  const { session, program } = await atItsCommand();
  const points = [kill("before", "^spawn warden"), kill("after", "^write .*output-1.txt")];
  const { code, notes } = await strike(session, ["next"], ...points.map((point) => ({ ...point, program })));
  assert.equal(code, 0);
  assert.deepEqual(
    notes()
      .filter(({ hit }) => !hit)
      .flatMap(Object.keys),
    ["command", "command"],
  );
});

test("a full disk under a command is named by next, and counts as no failure of the step", async () => {
  const { session, program } = await atItsCommand();
  const { code, stderr } = await strike(session, ["next"], { ...full("^write .*output-1.txt"), program });
  assert.equal(code, 1);
  assert.match(stderr, /could not be carried out\. The disk is full/);
  const [{ kind, state, failures }] = session.state().actions;
  assert.deepEqual([kind, state, failures], ["run_command", "open", 0]);
});
