import { mkdirSync, readdirSync, renameSync, rmdirSync, rmSync, statSync, utimesSync } from "node:fs";
import { hostname, uptime } from "node:os";
import { join } from "node:path";
import { EXIT, errorCode, Fault } from "../protocol/fault.ts";
import { hasEndedSince, isAlive, pidSpace, startTick } from "./processes.ts";

const PATIENCE_MS = 60_000;
/** A holder on another machine cannot be asked, and none holds the lock for anything like this long. */
const ABANDONED_MS = 30_000;
/** Asking `ps` costs more than a commit, so only a holder that is this slow is looked into. */
const SUSPECT_MS = 2000;

export class LockHeld extends Fault {}

export function withLock<T>(folder: string, work: () => T, patienceMs = PATIENCE_MS): T {
  const release = takeLock(folder, patienceMs);
  try {
    return work();
  } finally {
    release();
  }
}

/**
 * Gives the function that releases it. The lock is a folder with one entry that names its holder. Renaming onto a folder
 * fails unless it is empty, and a dead holder's entry is removed by its own name, so two processes that break the same
 * lock cannot both get it.
 */
export function takeLock(folder: string, patienceMs = PATIENCE_MS): () => void {
  const lock = join(folder, ".lock");
  // A process id is used again, so the name also says when: by the kernel's count if there is one, else by the clock.
  const holder = `${process.pid}-${startTick(process.pid) ?? Date.now()}-${here()}`;
  const draft = `${lock}-${holder}`;
  mkdirSync(join(draft, holder), { recursive: true });
  try {
    acquire(lock, draft, patienceMs);
  } catch (error) {
    rmSync(draft, { recursive: true, force: true });
    throw error;
  }
  return () => {
    removeEmpty(join(lock, holder));
    removeEmpty(lock);
  };
}

/** Throws `LockHeld` where `withLock` would wait. */
export function withFreeLock<T>(folder: string, work: () => T): T {
  return withLock(folder, work, 0);
}

function acquire(lock: string, draft: string, patienceMs: number): void {
  const deadline = Date.now() + patienceMs;
  for (let freed = false; ; ) {
    try {
      renameSync(draft, lock);
      return;
    } catch (error) {
      if (!["ENOTEMPTY", "EEXIST", "EPERM"].includes(errorCode(error) ?? "")) throw error;
    }
    const holder = breakIfAbandoned(lock);
    // A lock that was just broken gets one more try at once, however little patience is left.
    freed = !freed && holder === null;
    if (freed) continue;
    if (Date.now() >= deadline) {
      const advice = "Wait for it or end it, then try again. If it is not cs-scientist, delete that folder.";
      throw new LockHeld(`${lock} has been held for a minute by process ${holder}. ${advice}`, EXIT.refused);
    }
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5 + Math.random() * 20);
    utimesSync(draft, new Date(), new Date());
  }
}

/** Gives the process that still holds it, if one does. */
function breakIfAbandoned(lock: string): string | null {
  try {
    const [holder] = readdirSync(lock);
    const [, pid = "unknown", mark = "", host] = /^(\d+)-(\d+)-(.*)$/.exec(holder ?? "") ?? [];
    const age = Date.now() - statSync(lock).mtimeMs;
    if (holder && !(host === here() ? isGone(Number(pid), mark, age) : age > ABANDONED_MS)) return pid;
    if (holder) removeEmpty(join(lock, holder));
    // Windows cannot rename onto a folder, even an empty one.
    removeEmpty(lock);
  } catch (error) {
    if (errorCode(error) !== "ENOENT") throw error;
  }
  return null;
}

function isGone(pid: number, mark: string, age: number): boolean {
  // A holder from before the last boot is dead, whoever has its process id now.
  if (!isAlive(pid) || age > uptime() * 1000) return true;
  const tick = startTick(pid);
  if (tick !== null) return tick !== mark;
  return age > SUSPECT_MS && hasEndedSince(pid, Date.now() - age);
}

/** Where a process id means what it means here. A container or sandbox may share the host's name and not its ids. */
function here(): string {
  return `${encodeURIComponent(hostname())}${pidSpace()}`;
}

function removeEmpty(folder: string): void {
  try {
    rmdirSync(folder);
  } catch (error) {
    if (!["ENOENT", "ENOTEMPTY", "EEXIST"].includes(errorCode(error) ?? "")) throw error;
  }
}
