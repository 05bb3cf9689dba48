import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { MANUAL } from "../../src/protocol/action.ts";
import { hint, look, next, pause, redo, submit } from "../../src/runtime/index.ts";
import { isAlive } from "../../src/store/processes.ts";
import { devAgent, REQUEST } from "../support/dev-agent.js";
import { newProject, open } from "../support/project.js";

const WAITING = `"${process.execPath}" wait.cjs`;
const SCRIPT = `const fs = require("fs"); fs.appendFileSync("pids", process.pid + "\\n");
  setInterval(() => fs.existsSync("go") && process.exit(), 20);`;

async function until(condition) {
  for (let tries = 0; !condition(); tries++) {
    assert.ok(tries < 1500, `Never came true: ${condition}`);
    await sleep(20);
  }
}

/** A session whose baseline command is due, and runs until the file `go` exists. */
async function atBaseline(t) {
  const project = newProject({ "wait.cjs": SCRIPT });
  t.after(() => project.write("go", ""));
  const session = await open({
    project,
    mode: "dev",
    topic: REQUEST,
    agent: devAgent(),
    settings: { depth: "standard" },
    allowCommands: [WAITING],
  });
  await session.step((work) => Object.assign(work.result.scope.verifier, { test: WAITING }));
  await session.step();
  session.pids = () => (session.has("pids") ? session.read("pids").trim().split("\n").filter(Boolean).map(Number) : []);
  return session;
}

test("next says that a long command is still running, starts it once, and takes no one's word for it", async (t) => {
  const session = await atBaseline(t);
  const [action] = (await next(session.place, { waitMs: 0 })).actions;
  assert.deepEqual([action.action, action.state], ["run_command", "running"]);
  await next(session.place, { waitMs: 0 });
  await assert.rejects(submit(session.place, action.id, MANUAL, {}), /takes no one's word/);
  assert.match(session.cli(["status"]).stdout, /The runtime carries out/);
  session.write("go", "");
  assert.notEqual((await next(session.place)).actions[0].id, action.id);
  assert.equal(session.pids().length, 1);
});

test("a killed command runner leaves no command behind and is started again, and a pause ends it", async (t) => {
  const session = await atBaseline(t);
  await next(session.place, { waitMs: 0 });
  await until(() => session.pids().length === 1);
  process.kill(session.state().actions[0].pid, "SIGKILL");
  await until(() => !isAlive(session.pids()[0]));
  await next(session.place, { waitMs: 0 });
  await until(() => session.pids().length === 2);
  await pause(session.place);
  await until(() => !isAlive(session.pids()[1]));
});

test("breach 12: a copy of the project brings no approval with it", async (t) => {
  const session = await atBaseline(t);
  const copy = newProject();
  cpSync(session.root, copy.root, { recursive: true });
  const [question] = (await next({ root: copy.root, id: session.place.id })).actions;
  assert.equal(question.gate_id, "APPROVE_COMMAND");
  assert.ok(copy.read(question.gate_prompt_file).includes(WAITING));
  assert.equal(copy.has("pids"), false);
});

test("breach 2: an agent cannot approve a command by starting a session of its own", () => {
  const { code, stderr } = newProject().cli(["start", "dev", "x y", "--allow-command", "true"], {
    env: { CS_SCIENTIST_AGENT: "1" },
  });
  assert.equal(code, 1);
  assert.match(stderr, /is for the person/);
});

test("a hint left while a critic is due reaches that critic and the next worker", async () => {
  const session = await open();
  await session.runTo("contract");
  await hint(session.place, "Use $HOME & {{nginx}}");
  assert.ok((await session.prompt()).includes("Use $HOME & {{nginx}}"));
  await session.step();
  assert.ok((await session.prompt()).includes("Use $HOME & {{nginx}}"));
});

test("redo goes back and not forward, returns the gate to pending, and keeps the files", async () => {
  const session = await open();
  await session.runTo("task02.build");
  await assert.rejects(redo(session.place, "document"), /Use one of: PLANNING, BUILD$/);
  await redo(session.place, "planning");
  assert.equal(session.view().gates.GATE_1_LEARN, "pending");
  assert.equal((await look(session.place)).actions[0].agent_type, "question-planner");
  assert.ok(session.has("output/pack/deliverables/domain-map.md"));
  await session.runTo();
  assert.equal(session.state().status, "completed");
});
