import assert from "node:assert/strict";
import { test } from "node:test";
import { until } from "../hosts/support/world.js";
import { converse, driving, stuck } from "./conversation.js";

const GUIDE = "cs-scientist-guide";
const ANSWER = "It stands at `a1`.\n\n```\n$(two)  spaces\n```\n---\nANSWER-91c";

async function answer(talk, guide) {
  await talk.end(guide, { kind: "replied", instance: guide.agent.instance, reply: ANSWER });
  await until(() => talk.shown.some((text) => text.endsWith(ANSWER)), "the answer");
}

test("a driving conversation gets its answer while a worker works, and no later prompt holds it", async () => {
  const talk = await driving();
  const worker = await talk.dispatch();
  await talk.command("ask Where is QUESTION-5e?");
  const guide = await talk.dispatch(GUIDE);
  assert.match(guide.prompt, /QUESTION: Where is QUESTION-5e\?/);
  for (const call of [{ kind: "write", paths: [`${talk.root}/x`] }, { kind: "shell", command: "ls" }, { kind: "web" }])
    assert.equal((await talk.tool(call, guide.agent)).kind, "deny");
  await answer(talk, guide);
  await talk.finish(worker);
  for (let step = 0; step < 2; step++) {
    const sent = await talk.dispatch();
    assert.doesNotMatch(sent.prompt, /ANSWER-91c|QUESTION-5e/);
    await talk.finish(sent);
  }
});

for (const [way, ask] of [
  ["the command", (talk) => talk.command("ask Why is it stuck?")],
  ["the word ask", (talk) => talk.type("ask Why is it stuck?")],
]) {
  test(`a question about the open question, by ${way}, is answered and leaves it open`, async () => {
    const talk = await stuck();
    const [question] = talk.state().actions;
    await ask(talk);
    const guide = await talk.dispatch(GUIDE);
    assert.match(guide.prompt, /no result 3 times/);
    await answer(talk, guide);
    await talk.idle();
    assert.deepEqual(talk.state().actions, [question]);
    assert.match(talk.shown.at(-1), /still open.*1\. retry/s);
    await talk.type("abort");
    assert.equal(talk.state().status, "aborted");
  });
}

for (const [status, leave] of [["paused", "pause"], ["aborted", "abort"], ["driven elsewhere"]]) {
  test(`another conversation asks about a session that is ${status}, and is handed back`, async () => {
    const owner = await driving();
    if (leave) await owner.command(leave);
    const standing = ({ status, reason, outcome, driver, actions }) => ({ status, reason, outcome, driver, actions });
    const before = standing(owner.state());
    const guest = converse(owner.root);
    await guest.command("ask What happened?");
    const guide = await guest.dispatch();
    assert.equal(guide.role, GUIDE);
    assert.equal((await guest.type("Meanwhile, something else")).kind, "pass");
    assert.match((await guest.command("learn Something else")).text, /q1 about .* has no answer yet/);
    await answer(guest, guide);
    await guest.idle();
    assert.equal(guest.isBound(), false);
    assert.deepEqual(standing(owner.state()), before);
  });
}

test("typed text that the person calls a question is answered, and the session goes on", async () => {
  const talk = await driving();
  const worker = await talk.dispatch();
  await talk.type("How far along is it?");
  await talk.finish(worker);
  await talk.type("question");
  const guide = await talk.dispatch(GUIDE);
  assert.match(guide.prompt, /QUESTION: How far along is it\?/);
  await answer(talk, guide);
  await talk.work(1);
  assert.equal(talk.state().step, "task01.build");
});

test("an ask that fails, or gets an empty reply, is closed with a word to the person", async () => {
  const talk = await driving();
  const ends = [
    { kind: "failed", detail: "API Error: 500" },
    { kind: "replied", reply: " \n" },
  ];
  for (const [at, end] of ends.entries()) {
    await talk.command("ask Well?");
    const guide = await talk.dispatch(GUIDE);
    await talk.end(guide, { instance: guide.agent.instance, ...end });
    await until(() => talk.shown.join("\n").includes(`q${at + 1} got no answer`), "the notice");
    assert.deepEqual(talk.state().asks, []);
  }
  await talk.work(1);
  assert.equal(talk.state().step, "contract");
});

for (const way of ["closed", "restarted", "pause"]) {
  test(`${way}: a conversation's own ask is closed, and a guest leaves the session to its driver`, async () => {
    const owner = await driving();
    const { driver } = owner.state();
    const guest = converse(owner.root);
    const leave = (talk) => (way === "pause" ? talk.command(way) : talk.send({ kind: way }));
    await owner.command("ask Mine?");
    await owner.dispatch(GUIDE);
    await guest.command("ask What happened?");
    const guide = await guest.dispatch();
    await leave(guest);
    await guest.idle();
    assert.ok(guide.wasStopped);
    const { asks, status, driver: after } = owner.state();
    assert.deepEqual([asks.map(({ id }) => id), status, after, guest.isBound()], [["q1"], "active", driver, false]);
    if (way === "restarted") return;
    await leave(owner);
    assert.deepEqual([owner.state().asks, owner.state().status], [[], way === "pause" ? "paused" : "active"]);
  });
}
