import assert from "node:assert/strict";
import { test } from "node:test";
import { MANUAL } from "../../src/protocol/action.ts";
import { answer, claim, fail, interject, next, pause, resume, submit } from "../../src/runtime/index.ts";
import { open } from "../support/project.js";

const run = (token) => ({ kind: "headless", host: "test", token, scope: "test", pid: process.pid });
const giving = (result) => (work) => Object.assign(work, { result });

test("asking again gives the same action and writes nothing", async () => {
  const session = await open();
  const [first, journal] = [await next(session.place), session.read(session.file("journal.jsonl"))];
  assert.deepEqual(await next(session.place), first);
  assert.equal(session.read(session.file("journal.jsonl")), journal);
});

test("a worker's prompt ends with the state, the goals and the last five log entries", async () => {
  const session = await open();
  await session.runTo("task01.evaluate");
  const block = (await session.prompt()).split("## Iron Rule")[1];
  assert.match(block, /"phase":"EVALUATE"[\s\S]*- \[ \] HIGH \| Evaluate task01/);
  const shown = block.split("### Last actions")[1];
  for (const { summary } of session.log().slice(-5)) assert.ok(shown.includes(summary), summary);
});

test("a refused result goes back to the same instance twice, then to a person, and every attempt is kept", async () => {
  const session = await open();
  assert.match((await session.step(giving("{ not json"))).problems[0], /expected JSON, found .* on line 1/);
  assert.deepEqual([(await session.due()).id, (await session.due()).resume], ["a1", "agent-a1"]);
  assert.match(await session.prompt(), /# Correction[\s\S]*expected JSON/);
  assert.match((await session.step(giving({ status: "finished" }))).problems[0], /status: .*found "finished"/);
  assert.equal((await session.step(giving({ status: "done" }))).stillOpen, false);
  assert.equal(session.read(session.file("actions/a1/rejected-1.txt")), "{ not json");

  await session.answer("retry");
  await session.answer("Follow the schema.");
  assert.match(await session.prompt(), /Follow the schema\./);
  await session.runTo();
  assert.equal(session.state().status, "completed");
});

test("a worker's question reaches the person, and their answer the same worker, with neither in the journal", async () => {
  const session = await open();
  await session.step(giving({ status: "needs_input", question: "Browser or proxy?" }));
  assert.equal((await session.due()).options, null);
  assert.match(await session.prompt(), /Browser or proxy\?/);
  await assert.rejects(session.answer("  "), /is empty/);
  await session.answer("abort");
  assert.equal((await session.due()).resume, "agent-a1");
  assert.match(await session.prompt(), /Browser or proxy\?[\s\S]*The user's answer\n\nabort/);
  assert.doesNotMatch(session.read(session.file("journal.jsonl")), /Browser or proxy/);
});

test("a blocked worker blocks the session on a person, with its reason", async () => {
  const session = await open();
  await session.step(giving({ status: "blocked", reason: "The file is a shopping list." }));
  assert.match(await session.prompt(), /shopping list/);
  assert.equal(session.view().blocked_reason, "question-planner is blocked at a1.");
});

test("a spent budget pauses the session, and only a higher one resumes it", async () => {
  const session = await open({ settings: { max_calls: 2 } });
  await session.step();
  await session.step();
  await assert.rejects(session.due(), /paused: the limit of 2 agent calls/);
  await assert.rejects(resume(session.place, MANUAL), /higher --max-calls/);
  await resume(session.place, MANUAL, { max_calls: 20 });
  await session.runTo();
  assert.equal(session.state().calls, 8);
});

test("an action is dispatched once, and a takeover makes the old driver's result stale", async () => {
  const { place } = await open({ driver: run("one") });
  await claim(place, "a1", run("one"));
  await assert.rejects(claim(place, "a1", run("one")), /dispatched already/);
  await assert.rejects(submit(place, "a1", MANUAL, {}), /results and answers come only from it/);
  await resume(place, run("two"));
  await assert.rejects(submit(place, "a1", run("one"), {}), /come only from it/);
  await assert.rejects(submit(place, "a1", run("two"), {}), /stale/);
  await pause(place, "Ctrl-C", run("one"));
  assert.equal((await claim(place, "a1", run("two"))).action.state, "running");
});

test("three calls with no result go to a person, and their cost counts", async () => {
  const session = await open({ driver: run("one") });
  for (const _ of [1, 2, 3]) {
    await claim(session.place, "a1", run("one"));
    await fail(session.place, "a1", run("one"), { reason: "timeout", costUsd: 0.25 });
  }
  assert.match(await session.prompt(), /gave no result 3 times/);
  assert.equal(session.state().costUsd, 0.75);
});

test("text typed during an action is asked about afterwards, and as a hint reaches the next worker", async () => {
  const driver = run("one");
  const session = await open({ driver });
  await claim(session.place, "a1", driver);
  await interject(session.place, driver, "focus on CDNs");
  assert.equal((await session.due()).id, "a1");
  await fail(session.place, "a1", driver, { reason: "null" });
  const question = await session.due();
  assert.deepEqual(question.options, ["hint", "question", "pause"]);
  await assert.rejects(claim(session.place, "a1", driver), /must wait for a person/);
  await answer(session.place, question.id, driver, "hint");
  assert.match((await claim(session.place, "a1", driver)).handoff, /A hint from the user\n\nfocus on CDNs/);
});
