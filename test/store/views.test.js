import assert from "node:assert/strict";
import { test } from "node:test";
import { changeGoal, next, repair } from "../../src/runtime/index.ts";
import { learnAgent } from "../support/learn-agent.js";
import { open } from "../support/project.js";

const viewsOf = (session) => [
  ...["session_state.json", "goals.md", "activity_log.jsonl", "knowledge_base.md"].map(session.file),
  ...["state.json", "events.jsonl", "run-log.md"].map((name) => `output/pack/_run/${name}`),
];

test("views rebuilt from the journal equal those written along the way", async () => {
  const session = await open({ agent: learnAgent({ failures: { task01: 1 } }) });
  await session.runTo();
  const written = viewsOf(session).map(session.read);
  for (const path of viewsOf(session)) session.remove(path);
  await repair(session.place);
  assert.deepEqual(viewsOf(session).map(session.read), written);
});

test("stale views heal without a word", async () => {
  const session = await open();
  const stale = viewsOf(session).map(session.read);
  await session.runTo("task01.build");
  const fresh = viewsOf(session).map(session.read);
  for (const [at, path] of viewsOf(session).entries()) session.write(path, stale[at]);
  assert.deepEqual((await next(session.place)).notices, []);
  assert.deepEqual(viewsOf(session).map(session.read), fresh);
});

test("breach 1: an edited state or log is set aside, logged and rebuilt, and moves nothing", async () => {
  const session = await open();
  for (const [name, from, to] of [
    ["session_state.json", '"GATE_1_LEARN": "pending"', '"GATE_1_LEARN": "pass"'],
    ["activity_log.jsonl", "Started", "Stopped"],
  ]) {
    session.write(session.file(name), session.read(session.file(name)).replace(from, to));
    const { notices } = await next(session.place);
    assert.ok(session.read(/the edited file is (.+)\.$/.exec(notices[0])[1]).includes(to));
    assert.ok(!session.read(session.file(name)).includes(to));
    assert.equal(session.log().at(-1).summary, notices[0]);
  }
  assert.equal(session.state().step, "plan");
});

test("a missing state or goals file stops the cycle and names repair, while a missing log is rebuilt", async () => {
  const session = await open();
  const log = session.log();
  session.remove(session.file("activity_log.jsonl"));
  await session.due();
  assert.deepEqual(session.log(), log);
  for (const name of ["session_state.json", "goals.md"]) {
    session.remove(session.file(name));
    await assert.rejects(session.due(), /is missing\. Rebuild it: cs-scientist repair/);
    await repair(session.place);
  }
  assert.equal((await session.due()).id, "a1");
});

test("goals added or ticked by hand are taken in however the file was saved, and never move a phase", async () => {
  const session = await open();
  const path = session.file("goals.md");
  const edited = session
    .read(path)
    .replace("- [ ] HIGH | Agree", "* [ ] low | Revisar la caché\n- Ask about ETags\n- [X] HIGH | Agree")
    .replace(/input\/.*/, "- Something easier");
  session.write(path, Buffer.from(`\uFEFF${edited.replaceAll("\n", "\r\n")}`, "utf16le"));
  assert.match(await session.prompt(), /LOW \| Revisar la caché/);
  const goals = session.read(path);
  assert.match(goals, /## Primary Goal\ninput\/questions\/question-source-pack\.md\n/);
  assert.match(goals, /- \[ \] MEDIUM \| Ask about ETags \| phase: PLANNING/);
  assert.match(goals, /- \[x\] Agree a learning contract \| closed_at: PLANNING/);
  assert.doesNotMatch(goals, /Something easier/);
  assert.equal(session.view().phase, "PLANNING");
});

test("a goal is found by a part of its words, and an unclear part lists the choices", async () => {
  const session = await open();
  for (const text of ["Read RFC 9111", "Read the | nginx\nmanual"])
    await changeGoal(session.place, { verb: "add", text });
  await assert.rejects(
    changeGoal(session.place, { verb: "done", text: "read" }),
    /Several open goals match[\s\S]*RFC 9111/,
  );
  await changeGoal(session.place, { verb: "block", text: "nginx", reason: "offline", until: "Monday" });
  assert.match(
    session.read(session.file("goals.md")),
    /- \[!\] Read the \/ nginx manual \| blocked_by: offline \| unblocks_when: Monday/,
  );
});

test("a finished pack that its owner moved away is not written again", async () => {
  const session = await open();
  await session.runTo();
  session.remove("output");
  await next(session.place);
  assert.equal(session.has("output"), false);
});
