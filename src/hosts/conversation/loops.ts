// The processes that turn the cycle for a conversation. One lives from a start, resume or answer to the next question.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, existsSync, mkdirSync, openSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { rename } from "../../protocol/rename.ts";
import { ownCommand } from "../../runtime/own-command.ts";
import { hasEndedSince, isAlive } from "../../store/processes.ts";
import type { Place } from "../../store/project.ts";
import { scratchPath } from "./binding.ts";
import type { Host } from "./vocabulary.ts";

export interface LoopJob {
  host: Host;
  place: Place;
  /** Answers this one ask, and does not drive the session. */
  ask?: string;
  /** The loops that must end first, so that no two agents work on one step. */
  after: number[];
}

/** Each loop is known by its log, which is named for its process. It removes that when it ends in order. */
const FOLDER = "loops";

export async function startLoop({ env, ...host }: Host, place: Place, ask?: string): Promise<void> {
  const job: LoopJob = { host, place, ask, after: ask ? [] : loopIds(host).filter(isAlive) };
  const [program, ...words] = ownCommand();
  const folder = scratchPath(host, FOLDER);
  mkdirSync(folder, { recursive: true });
  const draft = `${folder}/${crypto.randomUUID()}.tmp`;
  const log = openSync(draft, "w");
  try {
    const child = spawn(program, [...words, "conversation-loop", JSON.stringify(job)], {
      cwd: place.root,
      env,
      detached: true,
      stdio: ["ignore", "ignore", log],
      windowsHide: true,
    });
    await once(child, "spawn");
    child.unref();
    rename(draft, logOf(host, child.pid ?? 0));
  } finally {
    closeSync(log);
  }
}

export function isAtWork(host: Host): boolean {
  return loopIds(host).some(isAlive);
}

/** The log gets its name just after the spawn. A loop that ended before that would be taken for one that died. */
export async function signOn(host: Host): Promise<void> {
  for (let waited = 0; waited < 5000 && !existsSync(logOf(host, process.pid)); waited += 10) await sleep(10);
}

export function signOff(host: Host): void {
  rmSync(logOf(host, process.pid), { force: true });
}

/** What each loop that died without signing off last printed. It is told once. */
export function takeDeaths(host: Host): string[] {
  return loopIds(host)
    .filter((pid) => !isAlive(pid) && existsSync(logOf(host, pid)))
    .map((pid) => {
      const said = readFileSync(logOf(host, pid), "utf8").trim().slice(-1000);
      rmSync(logOf(host, pid), { force: true });
      return said;
    });
}

/** After a restart, which may have been the machine's, a process id proves nothing by itself. */
export function forgetDeadLoops(host: Host): void {
  for (const pid of loopIds(host)) {
    const began = statSync(logOf(host, pid), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (!isAlive(pid) || hasEndedSince(pid, began)) rmSync(logOf(host, pid), { force: true });
  }
}

function loopIds(host: Host): number[] {
  const folder = scratchPath(host, FOLDER);
  return existsSync(folder) ? readdirSync(folder).map(Number).filter(Number.isInteger) : [];
}

function logOf(host: Host, pid: number): string {
  return scratchPath(host, `${FOLDER}/${pid}`);
}
