// In a host's sandbox, a worker's snapshot cannot write the user's state, and so cannot commit. It still reads the source
// there, under the sandbox's own rules, and leaves the record in the session's folder for the driver to commit.
import { randomUUID } from "node:crypto";
import { accessSync, constants, existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { readUpTo } from "../evidence/read-up-to.ts";
import { errorCode, refused } from "../protocol/fault.ts";
import type { FailedSource, StoredSnapshot } from "../protocol/source.ts";
import { writeWhole } from "../store/files.ts";
import { type Place, sessionDir } from "../store/project.ts";
import { sessionStateFile } from "../store/user-state.ts";

export type Found = StoredSnapshot | FailedSource;

const OFFER = /^offer-[\w-]+\.tmp$/;
const MOST_BYTES = 1024 ** 2;
const POLL_MS = 100;
/** Longer than a driver waits for the session's lock. */
const PATIENCE_MS = 90_000;

export function canCommit(place: Place): boolean {
  try {
    accessSync(sessionStateFile(place, ""), constants.W_OK);
    return true;
  } catch (error) {
    return errorCode(error) === "ENOENT";
  }
}

/** Returns once the driver has dealt with it. */
export async function offer(place: Place, found: Found): Promise<void> {
  const file = join(sessionDir(place), `offer-${randomUUID()}.tmp`);
  writeWhole(file, JSON.stringify(found));
  for (const deadline = Date.now() + PATIENCE_MS; existsSync(file); await sleep(POLL_MS)) {
    if (Date.now() < deadline) continue;
    rmSync(file, { force: true });
    throw refused("In a sandbox, only a worker that is gathering sources can take one. Else give it: cs-scientist ref");
  }
}

const watches = new Map<string, { users: number; stop(): Promise<void> }>();

/**
 * Hands each offer to `accept` until the returned function is called. Calls that overlap share one watch. What was left
 * before it began is from no gathering worker, and is dropped.
 */
export function watchOffers(place: Place, accept: (found: Found) => Promise<unknown>): () => Promise<void> {
  const folder = sessionDir(place);
  const watch = watches.get(folder) ?? { users: 0, stop: startWatch(folder, accept) };
  watches.set(folder, watch);
  watch.users++;
  return async () => {
    if (--watch.users > 0) return;
    watches.delete(folder);
    await watch.stop();
  };
}

function startWatch(folder: string, accept: (found: Found) => Promise<unknown>): () => Promise<void> {
  const offers = () => readdirSync(folder).flatMap((name) => (OFFER.test(name) ? join(folder, name) : []));
  const remove = (file: string) => rmSync(file, { force: true, recursive: true });
  async function takeAll(): Promise<void> {
    for (const file of offers()) {
      try {
        await accept(JSON.parse(String(readUpTo(file, MOST_BYTES))));
      } finally {
        remove(file);
      }
    }
  }
  offers().forEach(remove);
  let taking = Promise.resolve();
  // The worker learns of an offer that failed, and the driver's next commit says what is wrong with the session.
  const timer = setInterval(() => {
    taking = taking.then(takeAll).catch(() => {});
  }, POLL_MS);
  return () => {
    clearInterval(timer);
    return taking;
  };
}
