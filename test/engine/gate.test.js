import assert from "node:assert/strict";
import { test } from "node:test";
import { verdictFor } from "../support/learn-agent.js";
import { open } from "../support/project.js";

async function atGate() {
  const session = await open();
  await session.runTo("contract");
  session.judge = (failure, edit = (reply) => reply) =>
    session.step((work) => Object.assign(work, { reply: edit(verdictFor(work.prompt, failure)) }));
  return session;
}

async function blocked() {
  const session = await atGate();
  await session.judge(null, (reply) =>
    reply
      .replace("VERDICT: PASS", "VERDICT: HUMAN_REQUIRED")
      .replace("HUMAN_QUESTIONS: none", "HUMAN_QUESTIONS:\n- Which cache?"),
  );
  return session;
}

test("the critic gets the artifact and its criteria, and no state, goals or log", async () => {
  const prompt = await (await atGate()).prompt();
  assert.match(
    prompt,
    /\[DISPATCH → cs-scientist-critic\]\n---\nGATE: GATE_1_LEARN\nCRITERIA:\n- C1: [\s\S]*ARTIFACT:\n# learning-contract\.md/,
  );
  assert.doesNotMatch(prompt, /Iron Rule|pack_learn|question-source/);
});

test("a method failure goes back to its author twice, and then to a person", async () => {
  const session = await atGate();
  for (const _ of [1, 2]) {
    await session.judge("method");
    assert.equal((await session.due()).resume, "agent-a1");
    assert.match(await session.prompt(), /\[method\] C1: nothing is left out\./);
    await session.step();
  }
  await session.judge("method");
  assert.deepEqual((await session.due()).options, ["retry", "override", "abort", "rejudge"]);
  assert.deepEqual([session.view().phase_status, session.view().gates.GATE_1_LEARN], ["blocked", "fail"]);
  assert.match(session.read(session.file("goals.md")), /- \[!\] Agree a learning contract \| blocked_by: GATE_1_LEARN/);
});

test("a domain failure goes to the consultant once, then to its author, and then to a person", async () => {
  const session = await atGate();
  await session.judge("domain");
  assert.match(await session.prompt(), /DOMAIN: web caching\nGATE_DIAGNOSIS:\n- \[domain\] C1: nothing is left out\./);
  await session.step();
  assert.match(await session.prompt(), /\[domain\] C1[\s\S]*CORRECTION: Add invalidation on writes\./);
  await session.step();
  await session.judge("domain");
  assert.equal((await session.due()).action, "human_gate");
});

test("an override goes on with the gate failed, and the outcome and the pack say so", async () => {
  const session = await blocked();
  assert.match(await session.prompt(), /Which cache\?/);
  await assert.rejects(session.answer("yes, go on"), /not one of the options/);
  await session.answer(" 2 ");
  await session.runTo();
  assert.equal(session.view().gates.GATE_1_LEARN, "fail");
  assert.match(session.state().outcome, /^SUCCESS:\S+ \(override: GATE_1_LEARN\)$/);
  assert.match(session.read("output/pack/README.md"), /override: GATE_1_LEARN/);
});

test("a retry brings the person's guidance to the author and to the next critic, word for word", async () => {
  const session = await blocked();
  await session.answer("RETRY");
  await session.answer("Only {{CDN}} caches & <b>nothing</b> else.\nReally.");
  assert.ok((await session.prompt()).includes("Only {{CDN}} caches & <b>nothing</b> else.\nReally."));
  await session.step();
  assert.ok((await session.prompt()).includes("Only {{CDN}} caches & <b>nothing</b> else.\nReally."));
  await session.judge();
  assert.equal(session.view().gates.GATE_1_LEARN, "pass");
});

test("an abort at a gate ends the session as failed", async () => {
  const session = await blocked();
  await session.answer("abort");
  assert.equal(await session.due(), undefined);
  assert.match(session.state().outcome, /^FAILED:pack_learn_\d{8} aborted in PLANNING/);
});

test("breach 11: a pass is refused with a criterion unmet or unanswered, or for another gate", async () => {
  const session = await atGate();
  const refusal = async (from, to) => (await session.judge(null, (reply) => reply.replace(from, to))).problems.join();
  assert.match(await refusal("C2: met", "C2: unmet"), /PASS needs every criterion met, found C2 unmet/);
  assert.match(await refusal(/- C4: .*\n/, ""), /expected one line "- C4: met"/);
  assert.match(await refusal("GATE_1_LEARN", "GATE_1"), /expected GATE_1_LEARN, found "GATE_1"/);
  assert.equal(session.view().gates.GATE_1_LEARN, "pending");
  assert.deepEqual((await session.due()).options, ["retry", "abort"]);
});

test("breach 5: the author cannot be its own critic", async () => {
  const session = await atGate();
  await assert.rejects(
    session.step((work) => Object.assign(work, { instance: "agent-a1" })),
    /needs a new cs-scientist-critic/,
  );
});
