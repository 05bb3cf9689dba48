import assert from "node:assert/strict";
import { test } from "node:test";
import { DESIGN_CRITERIA, PANELS, PLAN_CRITERIA } from "../../modes/dev/criteria.ts";
import { negativeResults } from "../../src/extras/negative-results.ts";
import { MANUAL } from "../../src/protocol/action.ts";
import * as runtime from "../../src/runtime/index.ts";
import { verify } from "../../src/runtime/verify/index.ts";
import { subjectsAt } from "../../src/runtime/verify/subject.ts";
import { renderBody } from "../../src/viewer/page/index.ts";
import { verdictFor } from "../support/learn-agent.js";
import { devSession } from "./dev-session.js";

const CONFIG = ".cs-scientist/config.json";
const SHADOW = { [CONFIG]: '{ "panels": "shadow" }' };

const deep = (options) => devSession({ depth: "deep", ...options });
const count = ({ trail }, step) => trail.filter((each) => each === step).length;
const promptsAt = ({ prompts }, step) => prompts.filter((each) => each.step === step).map(({ text }) => text);
const standing = async ({ place }, gate) =>
  new RegExp(`<h3>${gate} <span class="badge (\\w+)`).exec(await renderBody(place))?.[1];

/** These seats fail their C1 in their first `rounds` rounds. */
const failing =
  (seats, { rounds = 1, kind = "method" } = {}) =>
  (work, { branch, visit }) => {
    if (seats.includes(branch) && visit <= rounds) work.reply = verdictFor(work.prompt, kind);
  };

async function assertVerifies({ root }) {
  assert.deepEqual((await verify(subjectsAt(root)[0])).problems, []);
}

async function failCall({ place, state }, seat, reason) {
  const { id } = state().actions.find(({ branch }) => branch === seat);
  await runtime.claim(place, id, MANUAL);
  await runtime.fail(place, id, MANUAL, { reason });
}

test("one seat of each panel answers each criterion of the single critic", () => {
  for (const [seats, criteria] of [
    [PANELS.design, DESIGN_CRITERIA],
    [PANELS.plan, PLAN_CRITERIA],
  ]) {
    const asked = Object.values(seats).flat();
    assert.deepEqual(asked.filter((each) => criteria.includes(each)).sort(), criteria.toSorted());
  }
});

test("a deep change is judged by five seats and then three, and one seat's failure sends it back", async () => {
  const edits = { "design.panel": failing(["product", "security"]), "plan.panel": failing(["completeness"]) };
  const session = await deep({ edits });
  await session.go();
  assert.equal(session.state().outcome, `SUCCESS:${session.place.id}`);
  const counts = ["design", "design.panel", "plan", "plan.panel", "design.review", "plan.review"].map((step) =>
    count(session, step),
  );
  assert.deepEqual(counts, [2, 10, 2, 6, 0, 0]);

  const asked = promptsAt(session, "design.panel").map((text) =>
    text.split("[DISPATCH")[1].match(/(?<=^- C\d+: ).*/gm),
  );
  assert.deepEqual(asked.slice(0, 5), Object.values(PANELS.design));
  assert.match(promptsAt(session, "design")[1], /^- product: \[method\].*\n- security: \[method\]/m);
  const [, reply] = /The review of the last plan is in `([^`]+)`\./.exec(promptsAt(session, "plan")[1]);
  assert.match(session.read(reply), /VERDICT: FAIL/);

  assert.match(
    session.read(session.file("summary.md")),
    /## The plan panel\n\n- feasibility: PASS\n- completeness: PASS\n- scope: PASS\n/,
  );
  assert.match(
    await renderBody(session.place),
    /Attempt 1 \(security\) <span class="badge fail">.*Attempt 2 \(security\) <span class="badge pass">/s,
  );
  await assertVerifies(session);
});

test("a plan that does not fit the scope goes back to the design, and is shown as failed whichever seat spoke last", async () => {
  const session = await deep();
  await session.go("plan.panel");
  await session.step();
  assert.equal(await standing(session, "CRITIQUE_LIBRE"), "pending");
  await session.step();
  await session.step((work) => Object.assign(work, { reply: verdictFor(work.prompt, "method") }));
  assert.equal(session.state().step, "design");
  await session.go("plan.panel");
  await session.step((work) => Object.assign(work, { reply: verdictFor(work.prompt, "method") }));
  await session.step();
  await session.step();
  assert.equal(session.state().step, "plan");
  assert.equal(await standing(session, "CRITIQUE_LIBRE"), "fail");
});

test("domain failures get one consultant, then a person, whose override a redo takes back", async () => {
  const session = await deep({
    edits: { "design.panel": failing(["interface", "security"], { rounds: 2, kind: "domain" }) },
  });
  await session.go();
  const consulted = promptsAt(session, "design.panel.consult");
  assert.deepEqual(
    consulted.map((text) => text.match(/^## Design/gm).length),
    [1],
  );
  assert.match(session.question(), /interface: \[domain\].*\n.*security: \[domain\]/);
  await session.answer("override");
  await session.go("plan.panel");
  await session.step();
  assert.deepEqual(
    [session.state().gates.GATE_2_DEV, Object.values(session.state().caveats)],
    ["fail", ["override: GATE_2_DEV"]],
  );

  await runtime.redo(session.place, "DESIGN");
  assert.deepEqual([session.state().gates.GATE_2_DEV, session.state().caveats], ["pending", {}]);
  await session.go("plan.panel");
  assert.deepEqual(
    session.state().actions.map(({ branch }) => branch),
    Object.keys(PANELS.plan),
  );
  await assertVerifies(session);
});

test("a seat that gives no verdict is never passed over", async () => {
  const session = await deep();
  await session.go("design.panel");
  for (let call = 0; call < 3; call++) await failCall(session, "security", "timeout");
  assert.match(session.question(), /gave no result 3 times/);
  await session.answer("retry");
  for (let seat = 0; seat < 4; seat++) await session.step();
  assert.deepEqual(
    [session.state().gates.GATE_2_DEV, session.state().actions.map(({ branch }) => branch)],
    ["pending", ["security"]],
  );
});

test("in shadow the single critic decides, and dissent and a lost seat are shown and stop nothing", async () => {
  const failOnce = (work, { visit }) =>
    visit === 1 && Object.assign(work, { reply: verdictFor(work.prompt, "method") });
  const session = await deep({
    files: SHADOW,
    edits: { "design.review": failOnce, "design.shadow": failing(["security"]) },
  });
  await session.go("plan.shadow");
  await failCall(session, "scope", "timeout");
  await session.go();
  assert.deepEqual(
    ["design", "design.review", "design.shadow", "design.panel", "plan"].map((step) => count(session, step)),
    [2, 2, 5, 0, 1],
  );
  assert.equal(
    session.state().outcome,
    `SUCCESS:${session.place.id} (shadow panel dissents at GATE_2_DEV: security; lost branch: plan.shadow/scope (timeout))`,
  );
  assert.equal(session.state().gates.GATE_2_DEV, "pass");
  assert.match(session.notices.join("\n"), /The security critic would not pass the design/);
  assert.doesNotMatch(promptsAt(session, "plan")[0], /\[method\]/);
  assert.match(
    session.read(session.file("summary.md")),
    /design panel \(in shadow.*- security: FAIL\n {2}- \[method\].*- scope: lost \(timeout\)/s,
  );
  const gates = ["GATE_2_DEV", "GATE_2_DEV_SHADOW", "CRITIQUE_LIBRE_SHADOW"];
  assert.deepEqual(await Promise.all(gates.map((gate) => standing(session, gate))), ["pass", "fail", "incomplete"]);
  assert.match(await renderBody(session.place), /Attempt 1 \(scope\): lost \(timeout\)/);
  assert.deepEqual(
    negativeResults(session.place).failed_gates.map(({ gate, branch }) => [gate, branch]),
    [
      ["GATE_2_DEV", null],
      ["GATE_2_DEV_SHADOW", "security"],
    ],
  );
  await assertVerifies(session);
});

test("what a shadow panel said goes with the work that it judged, even if every seat was lost", async () => {
  const session = await deep({ files: SHADOW, edits: { "design.shadow": failing(["product"]) } });
  await session.go("plan.shadow");
  for (const seat of Object.keys(PANELS.plan)) await failCall(session, seat, "timeout");
  assert.deepEqual([session.state().step, Object.keys(session.state().caveats).length], ["confirm", 4]);
  await session.answer("revise");
  await session.answer("Name the task better.");
  await session.go("confirm");
  assert.deepEqual(Object.keys(session.state().caveats), ["design.shadow"]);
  await runtime.redo(session.place, "SCOPE");
  assert.deepEqual([session.state().caveats, await standing(session, "GATE_2_DEV_SHADOW")], [{}, "pending"]);
});

test("a deep session that waits on a single critic takes its verdict, and a panel's pass lifts its override", async () => {
  const fails = (work) => Object.assign(work, { reply: verdictFor(work.prompt, "domain") });
  const session = await deep({ files: SHADOW, edits: { "design.review": fails, "plan.panel": failing(["scope"]) } });
  await session.go("design.review.consult");
  await session.go("design.review");
  session.remove(CONFIG);
  await runtime.resume(session.place, MANUAL);
  await session.go();
  await session.answer("override");
  assert.equal(Object.keys(session.state().caveats).length, 1);
  await session.go("confirm");
  assert.deepEqual(
    [count(session, "design.shadow"), count(session, "design.panel"), session.state().caveats],
    [0, 5, {}],
  );
  await assertVerifies(session);
});
