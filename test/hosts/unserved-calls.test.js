// The real loop, with a stand-in for a host that fails, meets a limit or keeps an agent waiting.
import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { HostUnusable } from "../../src/hosts/headless/agent.ts";
import { sleepUntil } from "../../src/hosts/headless/limit-wait.ts";
import { drive } from "../../src/hosts/headless/loop.ts";
import { awakeTimer } from "../../src/protocol/awake-timer.ts";
import { verify } from "../../src/runtime/verify/index.ts";
import { sessionDir } from "../../src/store/project.ts";
import { learnAgent } from "../support/learn-agent.js";
import { newProject, open } from "../support/project.js";
import { ANGLES, driveAngles, openAtAngles } from "./support/angles.js";
import { until } from "./support/world.js";

const driver = { kind: "headless", host: "stand-in", token: "run", scope: "headless:stand-in", pid: process.pid };
const RESET = Math.floor(Date.now() / 1000 + 3 * 3600) * 1000;
const LIMIT = { kind: "failed", detail: `Claude AI usage limit reached|${RESET / 1000}` };

/** Drives a learn session. `instead(call, count)` may end a call otherwise than with honest work. */
async function run(instead, { files, ...more } = {}) {
  const session = await open({ project: newProject(files), driver });
  const act = learnAgent();
  const seen = { session, calls: [], waits: [], lines: [] };
  seen.ending = await drive({
    place: session.place,
    driver,
    signal: new AbortController().signal,
    askPerson: async () => null,
    waitUntil: async (at) => void seen.waits.push(at),
    report: ({ kind, text, problems = [] }) => seen.lines.push(...(kind === "notice" ? [text] : problems)),
    async callAgent(call) {
      const instance = call.action.resume ?? `instance-${seen.calls.length}`;
      seen.calls.push({ ...call, instance });
      await call.onInstance(instance);
      const ended = await instead(call, seen.calls.length);
      if (ended) return ended;
      const { files, reply } = act(call.handoff);
      for (const [path, text] of Object.entries(files)) session.write(path, text);
      return { kind: "replied", instance, reply };
    },
    ...more,
  }).catch((error) => error);
  return seen;
}

test("a failure keeps the host's words, less any secret, in the progress and in the question", async () => {
  const detail = "Bad gateway for key hunter2-Zx81kQ0pLm\x1b[2J";
  const files = { ".env": "SHOP_API_KEY=hunter2-Zx81kQ0pLm\n" };
  const { ending, lines } = await run(() => ({ kind: "failed", detail }), { files });
  assert.equal(lines.length, 3);
  for (const text of [...lines, ending.text]) {
    assert.match(text, /Bad gateway for key /);
    assert.ok(!text.includes("hunter2") && !text.includes("\x1b"), text);
  }
});

test("a run waits for a limit's reset and goes on with the same worker, at the cost of no try and no call", async () => {
  const { ending, session, calls, waits, lines } = await run((_, count) => count <= 4 && { ...LIMIT, costUsd: 0.5 });
  assert.deepEqual(ending, { kind: "finished" });
  assert.deepEqual(waits, Array(4).fill(RESET + 30_000));
  assert.equal(lines[0], LIMIT.detail);
  assert.match(lines[1], /Waiting until .*\d\d:\d\d, then going on/);
  assert.equal(calls[4].instance, calls[0].instance);
  assert.deepEqual([session.state().calls, session.state().costUsd], [calls.length - 4, 2]);
  assert.deepEqual((await verify({ dir: sessionDir(session.place), root: session.root })).problems, []);
});

test("with no time given, it tries again at growing intervals, and pauses after about a day", async () => {
  const minutes = [];
  const waitUntil = async (at) => void minutes.push(Math.round((at - Date.now()) / 60_000));
  const { ending, session } = await run(() => ({ kind: "failed", detail: "Too many requests" }), { waitUntil });
  assert.deepEqual(minutes, [1, 2, 4, 8, 16, 32, ...Array(24).fill(60)]);
  assert.deepEqual(ending, { kind: "paused" });
  assert.match(session.state().reason, /did not say when/);
});

test("a driver that does not wait pauses, and says when the limit resets", async () => {
  const limited = () => Promise.reject(new HostUnusable({ reason: "Held up", advice: "", resetsAt: RESET }));
  const { ending, session } = await run(limited, { waitUntil: undefined });
  assert.deepEqual([ending, session.state().actions[0].failures], [{ kind: "paused" }, 0]);
  assert.ok(session.state().reason.endsWith(new Date(RESET).toTimeString().slice(0, 5)), session.state().reason);
});

test("an interruption ends the wait and pauses the session", async () => {
  const stop = new AbortController();
  const waitUntil = (at, signal) => Promise.all([sleepUntil(at, signal), stop.abort()]);
  const { ending, session, calls } = await run(() => LIMIT, { waitUntil, signal: stop.signal });
  assert.deepEqual([ending, session.state().status, calls.length], [{ kind: "interrupted" }, "paused", 1]);
});

test("spent credit pauses at once, with the host's words, and uses up no try", async () => {
  const { ending, session, waits } = await run(() => ({ kind: "failed", detail: "Credit balance is too low" }));
  assert.match(ending.message, /Credit balance is too low\nWaiting will not help/);
  assert.deepEqual([session.state().status, session.state().actions[0].failures, waits], ["paused", 0, []]);
});

test("no branch is lost to a limit: those at work finish, and none starts before the reset", async () => {
  const session = await openAtAngles();
  const fanOut = () => session.state().fanOuts.retrieve;
  const called = [];
  const atWaits = [];
  async function work({ action: { branch } }) {
    called.push(branch);
    await until(() => called.length >= 4);
    if (branch === "angle-1") await until(() => session.state().actions.filter(isRunning).length === 1);
    else if (atWaits.length < 3) return LIMIT;
  }
  const isRunning = ({ state }) => state === "running";
  const waitUntil = async () => void atWaits.push([called.length, Object.keys(fanOut().done)]);
  await driveAngles(session, work, {}, { waitUntil });
  assert.deepEqual(atWaits[0], [4, ["angle-1"]]);
  assert.deepEqual([atWaits.length, fanOut().lost, Object.keys(fanOut().done).sort()], [3, {}, ANGLES]);
});

test("a branch whose host sits out the limit in silence is not lost to the time limit", async () => {
  const session = await openAtAngles({ limits: { agent_seconds: 1, parallel_agents: 2 } });
  const ending = await driveAngles(session, async ({ action, signal }) =>
    action.branch === "angle-1" ? LIMIT : once(signal, "abort").then(() => ({ kind: "failed", detail: "Stopped." })),
  );
  assert.deepEqual([ending, session.state().fanOuts.retrieve.lost], [{ kind: "paused" }, {}]);
});

test("time at a permission prompt does not count against an agent, and the time around it does", async (t) => {
  t.mock.timers.enable({ apis: ["setInterval"] });
  const aborted = [];
  const pass = (seconds, { signal }) => {
    for (let count = 0; count < seconds; count++) t.mock.timers.tick(1000);
    aborted.push(signal.aborted);
  };
  const files = { ".cs-scientist/config.json": '{"limits":{"agent_seconds":10},"max_calls":1}' };
  const prompted = (call) => {
    pass(6, call);
    call.onWaiting(true);
    pass(60, call);
    call.onWaiting(false);
    pass(3, call);
    pass(1, call);
    return { kind: "failed", detail: "Stopped." };
  };
  await run(prompted, { files });
  assert.deepEqual(aborted, [false, false, false, true]);
});

test("a stretch in which the process does not run counts as one second of a time limit", async () => {
  const order = [];
  const timer = awakeTimer(1001, () => order.push("expired"));
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1100);
  await new Promise((resolve) => setTimeout(resolve, 1));
  timer.clear();
  assert.deepEqual(order, []);
});
