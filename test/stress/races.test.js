// A small sample of `npm run races`, with no real host.
import assert from "node:assert/strict";
import { mkdirSync, readdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { LockHeld, withFreeLock, withLock } from "../../src/store/lock.ts";
import { hasEndedSince } from "../../src/store/processes.ts";
import { crowd, starts } from "../../stress/races/crowd.js";
import { killedHolder, runningVerifier, stoppedStart, stoppedSubmit } from "../../stress/races/holders.js";
import { endAll } from "../../stress/races/processes.js";
import { newProject } from "../support/project.js";

const linux = { skip: process.platform !== "linux" };
after(endAll);

test("each branch of a fan-out has one winner, while others steer and read", async () => {
  const { branches, refusals, steered } = await crowd("research", { size: 12, aside: 4, from: "retrieve", rounds: 1 });
  assert.deepEqual([branches, refusals, steered], [3, 9, 4]);
});

test("a question takes one of the answers that come together", async () => {
  assert.equal((await crowd("dev", { size: 4, aside: 0, from: "confirm", rounds: 1 })).answers, 1);
});

test("starts with one topic get a session and an output folder each", () => starts({ size: 4, aside: 2 }));

test("status ends while a writer is stopped after any of its writes", () => stoppedSubmit({ readers: ["status"] }));

test("list never shows a session that is half made", () => stoppedStart({ readers: ["list"] }));

test("a verifier runs once for all who wait, and status does not wait for it", () => runningVerifier({ size: 3 }));

for (const fate of ["zombie", "reused"])
  test(`a killed holder's lock is broken: ${fate}`, linux, () => killedHolder(fate, { size: 2 }));

test("a process id from another container says nothing about the holder, so its lock is left alone", () => {
  const { root } = newProject();
  const lock = join(root, ".lock");
  const take = () => withFreeLock(root, () => "taken");
  const [own] = withLock(root, () => readdirSync(lock));
  const dead = join(lock, own.replace(/^\d+/, "99999999"));
  mkdirSync(`${dead}1`, { recursive: true });
  assert.throws(take, LockHeld);
  renameSync(`${dead}1`, dead);
  assert.equal(take(), "taken");
});

test("ps tells a process that had its id at a time from one that came later", linux, () => {
  assert.equal(hasEndedSince(process.pid, performance.timeOrigin), false);
  assert.equal(hasEndedSince(process.pid, performance.timeOrigin - 10_000), true);
});
