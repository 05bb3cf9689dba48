import assert from "node:assert/strict";
import { test } from "node:test";
import { relayNext } from "../../src/hosts/relay/next.ts";
import { converse, driving, makeProject } from "./conversation.js";

const anyTool = { kind: "other" };

test("an instance is named whichever report of its start comes first, and a late one changes nothing", async () => {
  const talk = await driving();
  const agent = { instance: "i1", role: "question-planner" };
  const { prompt } = await talk.tool({ kind: "dispatch", call: "c1", role: agent.role, prompt: "" });
  await talk.send({ kind: "agent_started", agent, call: "c1" });
  await talk.send({ kind: "agent_started", agent });
  assert.equal(talk.state().actions[0].instance, "i1");
  await talk.finish({ agent, prompt });
  await talk.tool({ kind: "dispatch", call: "c2", role: "cs-scientist-critic", prompt: "" });
  await talk.send({ kind: "agent_started", agent, call: "c1" });
  assert.deepEqual([talk.state().actions[0].id, talk.state().actions[0].instance], ["a2", null]);
});

test("a result from any instance but the action's own is dropped", async () => {
  const talk = await driving();
  const { agent, prompt } = await talk.dispatch();
  await talk.finish({ agent: { ...agent, instance: "another" }, prompt });
  assert.deepEqual([talk.state().actions[0].id, talk.state().actions[0].state], ["a1", "running"]);
});

test("one failure reported twice counts once", async () => {
  const talk = await driving();
  const { agent, call } = await talk.dispatch();
  await talk.send({ kind: "agent_failed", instance: agent.instance });
  await talk.send({ kind: "call_failed", call, lost: false });
  assert.deepEqual([talk.state().actions[0].state, talk.state().actions[0].failures], ["open", 1]);
});

test("past the time limit an agent's tools are denied, its result is dropped and the step is due again", async (t) => {
  const talk = await driving();
  const planner = await talk.dispatch();
  t.mock.timers.enable({ apis: ["Date"], now: Date.now() + 19 * 60_000 });
  assert.equal((await talk.tool(anyTool, planner.agent)).kind, "pass");
  t.mock.timers.tick(2 * 60_000);
  assert.match((await talk.tool(anyTool, planner.agent)).reason, /ran out of time/);
  await talk.finish(planner);
  assert.deepEqual([talk.state().actions[0].id, talk.state().actions[0].failures], ["a1", 1]);
  await talk.dispatch();
  assert.match(talk.notices.at(-1), /passed the time limit/);
});

test("a builder that the host cannot resume is put to the person", async () => {
  const talk = await driving(undefined, { script: { failures: { task01: 1 } } });
  await talk.work(4);
  assert.match(await relayNext(talk.place()), /Iron Rule.*Call SendMessage with \{"to": "instance\d+"/s);
  await talk.send({ kind: "call_failed", call: (await talk.dispatch()).call, lost: true });
  assert.deepEqual(talk.state().actions[0].options, ["replace", "stop"]);
});

test("the relay may stop for a working agent, but not for one that has vanished", async () => {
  const talk = await driving();
  const { agent } = await talk.dispatch();
  assert.match(await relayNext(talk.place()), /End your turn\. An agent is at work/);
  assert.equal((await talk.stop([agent.instance])).kind, "pass");
  assert.equal((await talk.stop(["someone else"])).kind, "nudge");
  assert.equal(talk.state().actions[0].state, "open");
});

test("the relay is sent back three times without progress, and progress starts the count again", async () => {
  const talk = await driving();
  const stops = async (count) => (count === 0 ? [] : [(await talk.stop()).kind, ...(await stops(count - 1))]);
  assert.deepEqual(await stops(2), ["nudge", "nudge"]);
  await talk.work(1);
  assert.deepEqual(await stops(4), ["nudge", "nudge", "nudge", "pass"]);
  assert.match(talk.notices.at(-1), /stopped with work due/);
});

test("a session that is taken over hands its old conversation back and takes nothing more from it", async () => {
  const talk = await driving();
  const planner = await talk.dispatch();
  await converse(talk.root).command("resume");
  await talk.finish(planner);
  assert.equal(talk.state().actions[0].id, "a1");
  assert.match((await talk.tool({ kind: "shell", command: "cs-scientist next" })).reason, /taken over/);
  assert.equal((await talk.tool(anyTool)).kind, "pass");
  await talk.stop();
  assert.equal(talk.isBound(), false);
});

test("a spent budget pauses the session, and the person is told why", async () => {
  const talk = await driving(makeProject({ max_calls: 1 }));
  await talk.work(1);
  assert.match(await relayNext(talk.place()), /End your turn.*max_calls/s);
  assert.equal((await talk.stop()).kind, "pass");
  assert.match(talk.notices.at(-1), /is paused: .*max_calls/);
});

test("a closed host frees its session, and takes it up again unless it was paused meanwhile", async () => {
  const talk = await driving();
  await talk.send({ kind: "closed" });
  assert.equal(talk.state().driver, null);
  assert.match((await talk.send({ kind: "restarted" })).text, /You are the relay.*Iron Rule/s);
  assert.equal(talk.state().driver.kind, "host");
  await talk.send({ kind: "closed" });
  await converse(talk.root).command("pause");
  assert.equal((await talk.send({ kind: "restarted" })).kind, "pass");
  assert.deepEqual([talk.state().status, talk.isBound()], ["paused", false]);
});
