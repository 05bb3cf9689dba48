import assert from "node:assert/strict";
import { isAlive } from "../../src/store/processes.ts";

/** Shell lines that leave two children deaf to SIGTERM, one of them in a session of its own, and note all three ids. */
export const TREE = `trap '' TERM
sleep 120 & echo $$ $! >> pids
setsid sleep 120 & echo $! >> pids`;

export function assertEnded(project) {
  const pids = project.read("pids").trim().split(/\s+/).map(Number);
  const alive = pids.filter(isAlive);
  for (const pid of alive) process.kill(pid, "SIGKILL");
  assert.ok(pids.length >= 3, "The tree never grew.");
  assert.equal(alive.length, 0, `${alive.length} of its processes lived on.`);
}
