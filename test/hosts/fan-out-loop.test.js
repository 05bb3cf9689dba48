import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { ANGLES, driveAngles, openAtAngles } from "./support/angles.js";
import { until } from "./support/world.js";

const fanOut = (session) => session.state().fanOuts.retrieve;
const done = (session) => Object.keys(fanOut(session).done).sort();

test("a free slot goes to the next branch at once, and no more than the limit are at work", async () => {
  const session = await openAtAngles();
  const working = new Set();
  let most = 0;
  await driveAngles(session, async ({ action: { branch } }) => {
    most = Math.max(most, working.add(branch).size);
    // Three slots stay taken until the other five branches have passed through the fourth.
    await until(() => (ANGLES.indexOf(branch) < 3 ? done(session).length >= 5 : most >= 4));
    working.delete(branch);
  });
  assert.deepEqual([most, done(session)], [4, ANGLES]);
});

test("a branch that passes the time limit is dropped with a receipt, and the rest go on", async () => {
  const session = await openAtAngles({ limits: { agent_seconds: 1 } });
  await driveAngles(session, async ({ action, signal }) => {
    if (action.branch === "angle-2") return once(signal, "abort").then(() => ({ kind: "failed", detail: "Stopped." }));
  });
  assert.deepEqual([fanOut(session).lost, done(session).length], [{ "angle-2": "timeout" }, 7]);
});

for (const [name, config, raised, paidFor] of [
  ["max_calls", { max_calls: 9 }, { max_calls: 99 }, 6],
  ["budget_usd", { budget_usd: 1 }, { budget_usd: 99 }, 4],
]) {
  test(`when ${name} is spent part way, the branches at work finish, and a resume does only the others`, async () => {
    const session = await openAtAngles(config);
    const called = [];
    async function work({ action: { branch } }) {
      called.push(branch);
      await until(() => (branch === "angle-1" ? called.length >= 4 : done(session).length > 0));
      return { costUsd: 1 };
    }
    assert.deepEqual(await driveAngles(session, work), { kind: "paused" });
    assert.ok(session.state().reason.includes(name));
    assert.deepEqual(done(session), ANGLES.slice(0, paidFor));
    await driveAngles(session, work, raised);
    assert.deepEqual([called.sort(), done(session)], [ANGLES, ANGLES]);
  });
}
