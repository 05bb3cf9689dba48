import { mkdirSync, readdirSync, renameSync, rmdirSync, rmSync, statSync, utimesSync } from "node:fs";
import { hostname, uptime } from "node:os";
import { join } from "node:path";
import { errorCode, refused } from "../protocol/fault.ts";
import { isAlive } from "./processes.ts";

const PATIENCE_MS = 60_000;
/** A holder on another machine cannot be asked, and none holds the lock for anything like this long. */
const ABANDONED_MS = 30_000;

/**
 * The lock is a folder with one entry that names its holder. Renaming onto a folder fails unless it is empty, and a dead
 * holder's entry is removed by its own name, so two processes that break the same lock cannot both get it.
 */
export function withLock<T>(folder: string, work: () => T): T {
  const lock = join(folder, ".lock");
  const holder = `${process.pid}-${Date.now()}-${encodeURIComponent(hostname())}`;
  const draft = `${lock}-${holder}`;
  mkdirSync(join(draft, holder), { recursive: true });
  try {
    acquire(lock, draft);
  } catch (error) {
    rmSync(draft, { recursive: true, force: true });
    throw error;
  }
  try {
    return work();
  } finally {
    removeEmpty(join(lock, holder));
    removeEmpty(lock);
  }
}

function acquire(lock: string, draft: string): void {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      renameSync(draft, lock);
      return;
    } catch (error) {
      if (!["ENOTEMPTY", "EEXIST", "EPERM"].includes(errorCode(error) ?? "")) throw error;
    }
    const holder = breakIfAbandoned(lock);
    if (Date.now() > deadline) {
      throw refused(`${lock} has been held for a minute by process ${holder}. Wait for it or end it, then try again.`);
    }
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5 + Math.random() * 20);
    utimesSync(draft, new Date(), new Date());
  }
}

function breakIfAbandoned(lock: string): string | undefined {
  try {
    const [holder] = readdirSync(lock);
    const [, pid, host] = /^(\d+)-\d+-(.*)$/.exec(holder ?? "") ?? [];
    const age = Date.now() - statSync(lock).mtimeMs;
    // A holder from before the last boot is dead, whoever has its process id now.
    const here = host === encodeURIComponent(hostname());
    const dead = here ? !isAlive(Number(pid)) || age > uptime() * 1000 : age > ABANDONED_MS;
    if (holder && dead) removeEmpty(join(lock, holder));
    // Windows cannot rename onto a folder, even an empty one.
    removeEmpty(lock);
    return pid;
  } catch (error) {
    if (errorCode(error) === "ENOENT") return undefined;
    throw error;
  }
}

function removeEmpty(folder: string): void {
  try {
    rmdirSync(folder);
  } catch (error) {
    if (!["ENOENT", "ENOTEMPTY", "EEXIST"].includes(errorCode(error) ?? "")) throw error;
  }
}
