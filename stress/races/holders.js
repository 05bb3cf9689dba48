// What others can do while one process is stopped, or dead, in the middle of its work.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { sessionDir } from "../../src/store/project.ts";
import { until } from "../../test/hosts/support/world.js";
import { begin, handIn } from "../../test/support/cast.js";
import { newProject, QUESTION } from "../../test/support/project.js";
import { acceptedOnce, notesOf, reading, sawWholeState, succeeded, verified } from "./checks.js";
import { allAreActive, times } from "./crowd.js";
import { alone, launch, together } from "./processes.js";

/** A reader that waited for the lock could never end, since the writer goes on only after it has. */
export async function stoppedSubmit({ readers }) {
  const session = await begin("learn");
  // This result closes a phase, so its commit rewrites goals.md, which `status` compares with the journal.
  await session.step();
  const writer = launch(session, handIn(session, await session.due(), "writer"), "writes");
  const reads = [];
  let locked = 0;
  while (await writer.stopped()) {
    if (existsSync(lockOf(session))) locked++;
    const calls = readers.map((command) => reading(command, session.place));
    reads.push(...(await together(session, calls)));
    for (const read of reads) succeeded(read);
    writer.go();
  }
  succeeded(await writer.done);
  assert.ok(locked > 3, "The writer was not stopped inside its commit");
  for (const read of reads) sawWholeState(read, session.place);
  return { stops: locked, reads: reads.length };
}

export async function stoppedStart({ readers }) {
  const session = await begin("learn");
  const writer = launch(session, { args: ["start", "learn", QUESTION] }, "writes");
  let stops = 0;
  for (; await writer.stopped(); stops++) {
    const calls = readers.map((command) => ({ args: [command, "--json"] }));
    for (const read of await together(session, calls)) {
      succeeded(read);
      if (read.args[0] === "list") allAreActive(read);
    }
    writer.go();
  }
  succeeded(await writer.done);
  assert.ok(stops > 3, "The start was not stopped inside its commit");
  return { stops, reads: stops * readers.length };
}

/** `fate` is "reaped", "zombie" or "reused". For the last, the lock's entry is given the pid of a live process. */
export async function killedHolder(fate, { size }) {
  const session = await begin("learn");
  const hint = (words) => ({ args: ["hint", words] });
  const holder = launch(session, hint("Never committed."), "writes", { unreaped: fate === "zombie" });
  const pid = await holder.stopped();
  assert.ok(pid && existsSync(lockOf(session)), "Its first write was not to take the lock");
  process.kill(pid, "SIGKILL");
  if (fate === "zombie") await until(() => /\) Z /.test(readFileSync(`/proc/${pid}/stat`, "latin1")));
  else await holder.done;
  if (fate === "reused") {
    const [entry] = readdirSync(lockOf(session));
    renameSync(join(lockOf(session), entry), join(lockOf(session), entry.replace(pid, process.pid)));
  }

  const waiters = times(size, (at) => launch(session, hint(`Hint ${at}.`), "start"));
  await Promise.all(waiters.map((waiter) => waiter.stopped()));
  const began = performance.now();
  for (const waiter of waiters) waiter.go();
  await Promise.race(waiters.map(({ done }) => done));
  const ms = performance.now() - began;
  for (const { done } of waiters) succeeded(await done);
  holder.kill();
  assert.equal(notesOf(session).length, size, "A hint was lost");
  await verified(session, "--strict");
  return { ms };
}

/** The project's test ends only when the harness lets it, and the harness waits for `status` first. */
export async function runningVerifier({ size }) {
  const signals = newProject();
  const [runs, release] = ["runs", "release"].map((name) => JSON.stringify(join(signals.root, name)));
  const waitingTest = `import { appendFileSync, existsSync } from "node:fs";
    import { test } from "node:test";
    import { setTimeout as sleep } from "node:timers/promises";
    test("waits", async () => {
      appendFileSync(${runs}, "x");
      while (existsSync(${runs}) && !existsSync(${release})) await sleep(20);
    });`;
  const session = await begin("dev", { files: { "test/waits.test.mjs": waitingTest } });
  const isDue = () => session.state().actions[0].kind === "run_command";
  while (!isDue()) succeeded((await together(session, [handIn(session, await session.due(), "worker")]))[0]);
  const [{ id }] = session.state().actions;

  const nexts = together(
    session,
    times(size, () => reading("next", session.place)),
  );
  await until(() => signals.has("runs"));
  const began = performance.now();
  const status = await alone(session, "status", "--json");
  const ms = performance.now() - began;
  succeeded(await alone(session, "hint", "The lock is free too."));
  assert.equal(session.state().actions.find((action) => action.id === id)?.state, "running");
  signals.write("release", "");
  for (const read of [status, ...(await nexts)]) sawWholeState(read, session.place);
  assert.equal(signals.read("runs"), "x", "The verifier ran more than once");
  assert.ok(acceptedOnce(session.place).includes(id));
  return { ms };
}

function lockOf({ place }) {
  return join(sessionDir(place), ".lock");
}
