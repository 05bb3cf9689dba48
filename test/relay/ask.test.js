import assert from "node:assert/strict";
import { test } from "node:test";
import { relayNext } from "../../src/hosts/relay/next.ts";
import { converse, driving, stuck } from "./conversation.js";

const GUIDE = "cs-scientist-guide";
const ANSWER = "It stands at `a1`.\n\n```\n$(two)  spaces\n```\n---\nANSWER-91c";
const SHOWN = `The answer to your question q1:\n${ANSWER}`;

/** What `next` prints, run as the hook rewrites it. */
async function next(talk) {
  const { command, reason } = await talk.tool({ kind: "shell", command: "cs-scientist next" });
  assert.ok(command, reason);
  return relayNext(talk.place(), / --ask (\w+)/.exec(command)?.[1]);
}

async function sendGuide(talk, instance = "guide1") {
  assert.match(await next(talk), /Call Agent with .*cs-scientist-guide/);
  const sent = await talk.tool({
    kind: "dispatch",
    call: `call-${instance}`,
    role: GUIDE,
    prompt: "the relay's words",
  });
  assert.equal(sent.kind, "dispatch", sent.reason);
  const agent = { role: GUIDE, instance };
  await talk.send({ kind: "agent_started", agent });
  return {
    agent,
    prompt: sent.prompt,
    answer: (reply = ANSWER) => talk.send({ kind: "agent_finished", agent, reply }),
  };
}

test("a driving conversation gets its answer while a worker works, and no later prompt holds it", async () => {
  const talk = await driving();
  const worker = await talk.dispatch();
  assert.equal((await talk.command("ask Where is QUESTION-5e?")).kind, "inform");
  const guide = await sendGuide(talk);
  assert.match(guide.prompt, /QUESTION: Where is QUESTION-5e\?/);
  for (const call of [
    { kind: "write", paths: [`${talk.root}/x`] },
    { kind: "shell", command: "ls" },
    { kind: "web" },
  ]) {
    assert.equal((await talk.tool(call, guide.agent)).kind, "deny");
  }
  await guide.answer();
  await talk.stop([worker.agent.instance]);
  assert.ok(talk.notices.includes(SHOWN));
  await talk.finish(worker);
  for (let step = 0; step < 2; step++) {
    const sent = await talk.dispatch();
    assert.doesNotMatch(sent.prompt, /ANSWER-91c|QUESTION-5e/);
    await talk.finish(sent);
  }
  assert.equal(talk.state().calls, 4);
});

test("an open question waits for the answer, and is then put again", async () => {
  const talk = await stuck();
  await talk.stop();
  const [question] = talk.state().actions;
  await talk.command("ask Why is it stuck?");
  assert.equal((await talk.stop()).kind, "nudge");
  const guide = await sendGuide(talk);
  assert.match(guide.prompt, /gave no result 3 times/);
  assert.match(await next(talk), /An agent is at work/);
  await guide.answer();
  assert.match(await next(talk), /Call AskUserQuestion/);
  assert.deepEqual(talk.state().actions, [question]);
  await talk.type("abort");
  assert.equal(talk.state().status, "aborted");
});

for (const [status, leave] of [["paused", "pause"], ["aborted", "abort"], ["driven elsewhere"]]) {
  test(`another conversation asks about a session that is ${status}, and is handed back`, async () => {
    const owner = await driving();
    if (leave) await owner.command(leave);
    const standing = ({ status, reason, outcome, driver, actions }) => ({ status, reason, outcome, driver, actions });
    const before = standing(owner.state());
    const guest = converse(owner.root);
    await guest.command("ask What happened?");
    if (!leave) assert.doesNotMatch(await next(owner), /Call .*cs-scientist-guide/);
    assert.doesNotMatch(await next(guest), /Call .*question-planner/);
    assert.equal(
      (await guest.tool({ kind: "dispatch", call: "c", role: "question-planner", prompt: "a1" })).kind,
      "deny",
    );
    const guide = await sendGuide(guest);
    assert.equal((await guest.stop(["guide1"])).kind, "pass");
    assert.equal((await guest.type("Meanwhile, something else")).kind, "pass");
    await guide.answer();
    assert.match(await next(guest), /the person's again/);
    await guest.stop();
    assert.deepEqual([guest.notices, guest.isBound()], [[SHOWN], false]);
    assert.deepEqual(standing(owner.state()), before);
  });
}

test("typed text that the person calls a question is answered, and the session goes on", async () => {
  const talk = await driving();
  const worker = await talk.dispatch();
  await talk.type("How far along is it?");
  await talk.finish(worker);
  await talk.stop();
  await talk.type("question");
  const guide = await sendGuide(talk);
  assert.match(guide.prompt, /QUESTION: How far along is it\?/);
  // The session ends first, and the answer still arrives.
  while (talk.state().status === "active") await talk.work(1);
  await guide.answer();
  await talk.stop();
  assert.ok(talk.notices.includes(SHOWN));
  assert.match(talk.notices.at(-1), /^SUCCESS:/);
});

test("an ask that fails in any way is closed with a word to the person, and the cycle goes on", async () => {
  const talk = await driving();
  const failures = [
    async (instance) => talk.send({ kind: "agent_failed", instance: (await sendGuide(talk, instance)).agent.instance }),
    async (instance) => (await sendGuide(talk, instance)).answer(" \n"),
    (instance) => sendGuide(talk, instance),
    async () => {
      for (let stop = 0; stop < 4; stop++) await talk.stop();
    },
  ];
  for (const [at, fail] of failures.entries()) {
    await talk.command("ask Well?");
    await fail(`guide${at}`);
    await talk.stop();
    assert.match(talk.notices.join("\n"), new RegExp(`q${at + 1} got no answer`));
    assert.deepEqual(talk.state().asks, []);
  }
  await talk.work(1);
  assert.equal(talk.state().step, "contract");
});

test("where the host cannot display an answer, the relay must repeat it", async () => {
  const owner = await driving();
  await owner.command("pause");
  const guest = converse(owner.root, { displayLimit: 0 });
  await guest.command("ask What happened?");
  await (await sendGuide(guest)).answer();
  assert.ok((await guest.stop([], "In short: fine.")).text.endsWith(`word for word:\n\n${ANSWER}`));
  await guest.stop([], ANSWER);
  assert.match(guest.notices[0], /is in .*asks\/q1\/answer\.md$/);
  assert.ok(!guest.isBound());
});

test("reopening a conversation that was only asking does not resume the session", async () => {
  const owner = await driving();
  await owner.command("pause");
  const guest = converse(owner.root);
  await guest.command("ask What happened?");
  await guest.send({ kind: "restarted" });
  assert.deepEqual([guest.state().status, guest.isBound()], ["paused", false]);
});

for (const way of ["closed", "restarted", "pause"]) {
  test(`${way}: a conversation's own ask is closed, and a guest leaves the session to its driver`, async () => {
    const owner = await driving();
    const { driver } = owner.state();
    const guest = converse(owner.root);
    const leave = (talk) => (way === "pause" ? talk.command(way) : talk.send({ kind: way }));
    await owner.command("ask Mine?");
    await guest.command("ask What happened?");
    await sendGuide(guest);
    await leave(guest);
    const { asks, status, driver: after } = owner.state();
    assert.deepEqual([asks.map(({ id }) => id), status, after, guest.isBound()], [["q1"], "active", driver, false]);
    await leave(owner);
    assert.deepEqual([owner.state().asks, owner.state().status], [[], way === "pause" ? "paused" : "active"]);
  });
}

test("while its guide works, a guest's own questions are left alone and a new session cannot lose the answer", async () => {
  const guest = converse((await driving()).root);
  await guest.command("ask What happened?");
  const guide = await sendGuide(guest);
  const answered = { kind: "answered", question: { text: "Tabs?", options: ["yes", "no"] }, answer: "no" };
  assert.equal((await guest.send(answered)).kind, "pass");
  assert.match((await guest.command("learn Something else")).text, /q1 about .* has no answer yet/);
  await guide.answer();
  await guest.stop();
  assert.deepEqual(guest.notices, [SHOWN]);
});

test("a guest whose guide was killed is handed back at that stop", async () => {
  const guest = converse((await driving()).root);
  await guest.command("ask What happened?");
  await sendGuide(guest);
  assert.equal((await guest.stop()).kind, "pass");
  assert.match(guest.notices.join(), /q1 got no answer/);
  assert.ok(!guest.isBound());
});
