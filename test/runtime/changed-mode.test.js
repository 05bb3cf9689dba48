// Sessions whose journal holds another graph than the mode has today.
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { test } from "node:test";
import { next } from "../../src/runtime/index.ts";
import { verify } from "../../src/runtime/verify/index.ts";
import { peek } from "../../src/store/load.ts";
import { play } from "../released/frozen.js";
import { SUCCESS } from "../support/cast.js";
import { forgeable } from "../support/forge.js";
import { learnAgent } from "../support/learn-agent.js";
import { newProject, open } from "../support/project.js";

/** A learn session that stands before `step`, as a release whose journal read otherwise would have left it. */
async function storedAt(step, change) {
  const session = await open();
  await session.runTo(step);
  const project = newProject();
  cpSync(session.root, project.root, { recursive: true });
  const { commits, rechain, subject, file } = forgeable(project);
  rechain(JSON.parse(change(JSON.stringify(commits))));
  const journal = () => project.read(file("journal.jsonl"));
  return { ...project, subject, journal, agent: learnAgent(), place: { root: project.root, id: session.place.id } };
}

const renamed = (from, to) => (text) => text.replaceAll(`"${from}"`, `"${to}"`);
const graphsIn = (session) => session.journal().split('"mode_recorded"').length - 1;

test("a session whose gate step had another name verifies, and its next turn records today's graph once", async () => {
  const session = await storedAt("task02.build", renamed("contract", "agreement"));
  const before = session.journal();
  assert.deepEqual((await verify(session.subject)).problems, []);
  for (const args of [["status"], ["list"], ["view", "--export", "page.html"]]) assert.equal(session.cli(args).code, 0);
  assert.equal(session.journal(), before);

  const [due] = peek(session.place).actions;
  assert.equal((await next(session.place)).actions[0].id, due.id);
  assert.match((await play(session)).outcome, SUCCESS);
  assert.ok(session.journal().startsWith(before));
  assert.deepEqual([graphsIn(session), (await verify(session.subject)).problems], [2, []]);
});

test("a session whose current step is gone restarts its phase, and keeps its accepted work", async () => {
  const session = await storedAt("task02.build", renamed("task02.build", "task02.write"));
  const { artifacts } = peek(session.place);
  const { notices } = await next(session.place);
  assert.match(notices.join("\n"), /task02\.write has changed, so BUILD starts again/);
  const state = peek(session.place);
  assert.deepEqual([state.step, state.gates.GATE_1_LEARN, state.artifacts], ["task02.build", "pass", artifacts]);
  assert.match((await play(session)).outcome, SUCCESS);
  assert.deepEqual((await verify(session.subject)).problems, []);
});

test("a session of a mode that is no longer there verifies, and has a status and a page of its steps", async () => {
  const session = await storedAt("task02.build", renamed("learn", "retired"));
  const { ok, mode, checked } = await verify(session.subject);
  assert.deepEqual([ok, mode, checked.gates], [true, "retired", 2]);
  assert.match(session.cli(["status"]).stdout, /\(retired\)/);
  assert.match(session.cli(["list"]).stdout, /active +BUILD/);
  assert.equal(session.cli(["view", "--export", "page.html"]).code, 0);
  const page = session.read("page.html").replace(/<[^>]+>/g, " ");
  assert.match(page, /PLANNING.*EVALUATE.*Steps.*contract +gate +1 +agreed, plan.*task02\.build +now/s);
});

test("verify, status and list load none of a built-in mode's code", async () => {
  const session = await open();
  await session.runTo("task02.build");
  const loadsMode = (...args) => {
    const { code, stderr } = session.cli(args, { env: { NODE_DEBUG: "module" } });
    assert.equal(code, 0);
    return /part-mode-/.test(stderr);
  };
  assert.deepEqual(
    [loadsMode("verify"), loadsMode("status"), loadsMode("list"), loadsMode("next")],
    [false, false, false, true],
  );
});
