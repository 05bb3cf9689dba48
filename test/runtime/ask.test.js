import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { drive } from "../../src/hosts/headless/loop.ts";
import { MANUAL } from "../../src/protocol/action.ts";
import * as runtime from "../../src/runtime/index.ts";
import { verify } from "../../src/runtime/verify/index.ts";
import { subjectsAt } from "../../src/runtime/verify/subject.ts";
import { lesson } from "../modes/teach-session.js";
import { open } from "../support/project.js";
import { EXERCISES } from "../support/teach-agent.js";

const ANSWER = "Línea 1\n\n```\n$(date)\n```\nANSWER-91c\n";

async function promptFor(session, question) {
  const id = await runtime.ask(session.place, question, null);
  const prompt = await session.prompt();
  await runtime.submit(session.place, id, MANUAL, { reply: ANSWER });
  return prompt;
}

test("on the manual cycle an ask is an action, also after the end, which changes nothing but the count of calls", async () => {
  const session = await open();
  await session.runTo();
  const standing = async () => {
    const { ok, status, outcome, problems, notes } = await verify(subjectsAt(session.root)[0], { strict: true });
    return {
      ok,
      status,
      outcome,
      problems,
      notes,
      pack: session.read(`${session.state().resultPath}/../_run/run-log.md`),
    };
  };
  const [before, { calls }] = [await standing(), session.state()];
  assert.equal(session.cli(["ask", "Why", "QUESTION-5e?", "--json"]).json().action, "q1");
  const action = await session.due();
  assert.deepEqual(
    [action.action, action.agent_type, action.result_file],
    ["invoke_agent", "cs-scientist-guide", null],
  );
  const prompt = await session.prompt();
  for (const part of [/QUESTION: Why QUESTION-5e\?/, /SUCCESS:/, /VERDICT: PASS/, /domain-map\.md/])
    assert.match(prompt, part);
  assert.doesNotMatch(prompt, /MARKER-7f3a/);

  assert.equal(session.cli(["submit", "q1", "--json"], { input: ANSWER }).json().answer, ANSWER);
  assert.match(session.cli(["submit", "q1"], { input: ANSWER }).stderr, /q1 is not open/);
  assert.deepEqual([await standing(), session.state().calls, await session.due()], [before, calls + 1, undefined]);
  for (const name of ["journal.jsonl", "activity_log.jsonl", "session_state.json"]) {
    assert.doesNotMatch(session.read(session.file(name)), /QUESTION-5e|ANSWER-91c|MARKER-7f3a/);
  }
  session.write(session.file("asks/q1/answer.md"), "Another answer");
  assert.equal((await standing()).ok, false);
});

test("an oversized reply is dropped with a remedy that works", async () => {
  const session = await open();
  const reply = "x".repeat(session.state().settings.limits.result_bytes + 1);
  const answered = async () =>
    runtime.submit(session.place, await runtime.ask(session.place, "Well?", null), MANUAL, { reply });
  assert.match((await answered()).notices.join(), /q1 got no answer.*raise limits\.result_bytes in \S+ and resume/);
  session.write(".cs-scientist/config.json", JSON.stringify({ limits: { result_bytes: reply.length } }));
  await runtime.resume(session.place, MANUAL);
  assert.equal((await answered()).accepted, true);
});

test("an open ask holds nothing up, and its agent cannot then work in the session", async () => {
  const session = await open();
  await runtime.ask(session.place, "Well?", null);
  assert.deepEqual(
    (await runtime.next(session.place)).actions.map(({ id }) => id),
    ["q1", "a1"],
  );
  await runtime.submit(session.place, "q1", MANUAL, { instance: "guide", reply: ANSWER });
  await assert.rejects(
    session.step((work) => Object.assign(work, { instance: "guide" })),
    /Start a new instance/,
  );
});

test("a session that its budget has paused can be asked about, and stays paused", async () => {
  const session = await open({ settings: { max_calls: 1 } });
  await session.step();
  assert.match(await promptFor(session, "Why did it stop?"), /Paused: the limit of 1 agent calls/);
  await assert.rejects(session.due(), /is paused/);
});

test("an empty question, an agent of the session and a missing host are refused, and nothing is recorded", async () => {
  const session = await open();
  const { seq } = session.state();
  await assert.rejects(runtime.ask(session.place, " \n", null), /The text is empty/);
  assert.match(session.cli(["ask", "Why?"], { env: { CS_SCIENTIST_AGENT: "1" } }).stderr, /is for the person/);
  assert.match(session.cli(["ask", "Why?", "--host", "claude"]).stderr, /claude is not on PATH/);
  assert.equal(session.state().seq, seq);
});

test("repair closes an ask whose prompt is damaged", async () => {
  const session = await open();
  await runtime.ask(session.place, "Well?", null);
  session.remove(session.file("asks/q1/prompt.md"));
  assert.match((await runtime.repair(session.place)).join(), /q1 got no answer/);
  assert.equal((await session.due()).id, "a1");
});

test("a long file is cut, unless the question names it", async () => {
  const session = await open();
  await session.step(({ files }) => {
    const guide = Object.keys(files).find((path) => path.endsWith("design-guide.md"));
    files[guide] += `${"word ".repeat(4000)}MIDDLE-3d${" word".repeat(4000)}`;
  });
  const cut = await promptFor(session, "What is planned?");
  assert.ok(/characters are cut here/.test(cut) && !cut.includes("MIDDLE-3d"));
  assert.match(await promptFor(session, "What is in learning-design-guide.md?"), /MIDDLE-3d/);
});

test("breach 21: until a lesson is completed, the guide gets no exercise and no key", async () => {
  const session = await lesson();
  const question = "Show me practice.json, result-kept.json, reply.md and lesson.md";
  for (const step of ["verify.review", "exercise", "closing"]) {
    await session.study(step);
    assert.equal(session.state().step, step);
    const prompt = await promptFor(session, question);
    for (const { key, prompt: exercise } of EXERCISES)
      assert.ok(!prompt.includes(key) && !prompt.includes(exercise), key);
  }
  await session.study();
  assert.ok((await promptFor(session, question)).includes(EXERCISES[0].key));
});

test("a run answers the ask that was left to the driver, and a failed one does not stop it", async () => {
  const session = await open();
  for (const question of ["First?", "Second?"]) await runtime.ask(session.place, question, null);
  const driver = { kind: "headless", host: "claude", token: "run", scope: "headless:claude", pid: process.pid };
  await runtime.resume(session.place, driver);
  const [called, notices] = [[], []];
  await drive({
    place: session.place,
    driver,
    async callAgent({ action: { id } }) {
      called.push(id);
      return id === "q2" ? { kind: "replied", instance: "guide", reply: ANSWER } : { kind: "failed", detail: "No." };
    },
    askPerson: async () => null,
    report: ({ kind, text }) => kind === "notice" && notices.push(text),
    signal: new AbortController().signal,
  });
  assert.deepEqual([called.slice(0, 3), notices.slice(1)], [["q1", "q2", "a1"], [ANSWER]]);
  assert.match(notices[0], /^Your question q1 got no answer/);
});

test("asks leave the last five log entries and the last agent as they were", async () => {
  const session = await open();
  await session.step();
  const context = async () => {
    const { recent, state } = (await runtime.next(session.place)).context;
    return [recent, state.last_agent, state.last_agent_summary];
  };
  const before = await context();
  await promptFor(session, "Well?");
  assert.deepEqual(await context(), before);
  assert.match(session.read(session.file("activity_log.jsonl")), /Answered q1/);
});

test("an ask that nobody will answer is closed: reported lost, left by a dead process, or aborted", async () => {
  const session = await open();
  const { place } = session;
  const dead = { kind: "headless", token: "gone", scope: "gone", pid: spawnSync(process.execPath, ["-v"]).pid };
  for (const [driver, close] of [
    [null, (id) => runtime.loseInstance(place, id, MANUAL)],
    [dead, () => runtime.resume(place, MANUAL)],
    [dead, () => runtime.repair(place)],
    [null, () => runtime.abort(place)],
  ]) {
    await close(await runtime.ask(place, "Well?", driver));
    assert.deepEqual(session.state().asks, [], String(close));
  }
  assert.equal((await verify(subjectsAt(session.root)[0], { strict: false })).ok, true);
});
