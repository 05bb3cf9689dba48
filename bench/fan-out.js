// npm run bench:fan-out: how many calls' time eight angles take at four at a time, through the real headless loop.
import assert from "node:assert/strict";
import { cpus } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { ANGLES, driveAngles, openAtAngles } from "../test/hosts/support/angles.js";

const CALL_MS = 3000;
const RUNS = 5;
const BUDGET = 2.3;

async function callsTaken() {
  const session = await openAtAngles();
  const started = performance.now();
  await driveAngles(session, () => sleep(CALL_MS));
  const taken = (performance.now() - started) / CALL_MS;
  assert.deepEqual(Object.keys(session.state().fanOuts.retrieve.done).sort(), ANGLES);
  return taken;
}

const figures = [];
for (let run = 0; run < RUNS; run++) figures.push(await callsTaken());
const [best, median, worst] = [0, RUNS >> 1, -1].map((at) => figures.sort((a, b) => a - b).at(at));
console.log(`Node ${process.version}, ${cpus().length} x ${cpus()[0]?.model}`);
console.log(
  `${ANGLES.length} angles, 4 at a time, ${CALL_MS} ms a call: ${median.toFixed(2)} calls' time ` +
    `(median of ${RUNS}, ${best.toFixed(2)} to ${worst.toFixed(2)}; 2 is the least possible, the budget is ${BUDGET})`,
);
if (median > BUDGET) process.exitCode = 1;
