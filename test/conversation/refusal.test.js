import assert from "node:assert/strict";
import { test } from "node:test";
import { verify } from "../../src/runtime/verify/index.ts";
import { sessionDir } from "../../src/store/project.ts";
import { driving } from "./conversation.js";

async function refuse(talk) {
  const sent = await talk.dispatch();
  await talk.end(sent, { kind: "refused", instance: sent.agent.instance, detail: "Edit notes/__a__.md" });
  return sent;
}

test("refusing an edit asks the person, whose words reach the same agent and every later one", async () => {
  const talk = await driving();
  const first = await refuse(talk);
  assert.match(talk.questions.at(-1).text, /Edit notes\/__a__\.md.*What should it do instead\?/s);
  await talk.type("Leave my notes alone.");
  const again = await talk.dispatch();
  assert.deepEqual([again.action, again.resume], [first.action, first.agent.instance]);
  assert.match(again.prompt, /refused a tool call.*Edit notes\/__a__\.md.*Leave my notes alone\./s);
  await talk.finish(again);
  const roles = new Set();
  while (!roles.has("cs-scientist-critic")) {
    const later = await talk.dispatch();
    roles.add(later.role);
    assert.match(later.prompt, /Leave my notes alone\./, later.label);
    await talk.finish(later);
  }
  assert.deepEqual((await verify({ dir: sessionDir(talk.place()), root: talk.root })).problems, []);
});

test("refusals use up no tries, and retry is not passed on as the person's guidance", async () => {
  const talk = await driving();
  for (let count = 0; count < 3; count++) {
    await refuse(talk);
    assert.match(talk.questions.at(-1).text, /^You refused/);
    await talk.type("Retry");
  }
  assert.match((await talk.dispatch()).prompt, /They have since said to try again/);
  assert.deepEqual([talk.state().actions[0].failures, talk.state().userWords], [0, []]);
});

test("the person can pause at a refusal, and is asked again on resume", async () => {
  const talk = await driving();
  await refuse(talk);
  await talk.type("pause");
  assert.equal(talk.state().status, "paused");
  await talk.command("resume");
  assert.equal(talk.state().actions.at(-1).gateId, "REFUSED");
  assert.deepEqual(talk.waiting, []);
});

test("when the refused agent cannot be resumed, a new one gets the person's words", async () => {
  const talk = await driving();
  await refuse(talk);
  await talk.type("Leave my notes alone.");
  await talk.end(await talk.dispatch(), { kind: "lost" });
  const next = await talk.dispatch();
  assert.equal(next.resume, null);
  assert.match(next.prompt, /refused a tool call.*Leave my notes alone\./s);
});

test("retry with words is a retry, and abort ends the session", async () => {
  const talk = await driving();
  await refuse(talk);
  await talk.type("retry, I misclicked");
  const again = await talk.dispatch();
  assert.match(again.prompt, /They have since said to try again/);
  await talk.end(again, { kind: "refused", instance: again.agent.instance, detail: "Edit a.md" });
  await talk.type("abort");
  assert.equal(talk.state().status, "aborted");
});
