import { rmSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Mode, ObserveStep, Workbench } from "../engine/mode.ts";
import {
  dueObservation,
  giveUpObservation,
  observeStepOf,
  recordFacts,
  startObservation,
} from "../engine/observation.ts";
import { READING_SOURCES } from "../engine/sources.ts";
import type { State } from "../engine/state.ts";
import type { Scene } from "../engine/turn.ts";
import type { RuntimeAction } from "../protocol/action.ts";
import { Fault, isDiskFull, refused } from "../protocol/fault.ts";
import { hashOf } from "../protocol/hash.ts";
import { isJob } from "../protocol/paths.ts";
import { backUpFile } from "../store/backup.ts";
import { writeWhole } from "../store/files.ts";
import { peek } from "../store/load.ts";
import { type Place, sessionDir } from "../store/project.ts";
import { sessionStateFile } from "../store/user-state.ts";
import { awaitEarlierCommand, noteCommand } from "./earlier-command.ts";
import { findDocument } from "./find-document.ts";
import { maskerFor, noteSecretFiles } from "./secrets.ts";
import { readSources } from "./sources.ts";
import { transact } from "./transact.ts";
import { sceneOf } from "./world.ts";

const WATCH_MS = 300;

export interface Performance {
  signal?: AbortSignal;
  onProgress?(text: string): void;
  /** Called under the lock with the lines for the person, for a caller who cannot show them. */
  onNotices?(lines: string[]): void;
  /** What the step throws is for the caller, and the person is not asked about it. */
  rethrow?: boolean;
}

/** Carries out one of the runtime's own actions in this process, holding the lock only to begin and to record. */
export async function perform(
  place: Place,
  id: string,
  { signal, onProgress, onNotices, rethrow }: Performance = {},
): Promise<string[]> {
  const mine = (state: State): RuntimeAction | undefined => {
    const action = dueObservation(state, id);
    return action?.pid === process.pid ? action : undefined;
  };
  const begun = await transact(
    place,
    (turn, mode) => startObservation(turn, (due) => stepFor(mode, due), id, process.pid) && mode,
    {
      onNotices,
    },
  );
  const action = mine(begun.state);
  if (!begun.value || !action) return begun.notices;

  // A pause, a takeover or a redo ends the work.
  const taken = new AbortController();
  const watch = setInterval(() => {
    try {
      if (!mine(peek(place))) taken.abort();
    } catch {
      // Recording the facts says what is wrong with the session's files.
    }
  }, WATCH_MS);
  const ended = signal ? AbortSignal.any([signal, taken.signal]) : taken.signal;
  const step = stepFor(begun.value, action);
  const scene = sceneOf(place, begun.state);
  let outcome: { facts: unknown } | { why: string };
  const scratch = sessionStateFile(place, `scratch/${id}`);
  try {
    noteSecretFiles(place.root);
    // What an earlier process left when it was killed goes too.
    rmSync(begun.state.actions.length > 1 ? scratch : dirname(scratch), { recursive: true, force: true });
    const bench = workbench(place, scene, id, step.commands?.(scene) ?? [], ended, onProgress);
    outcome = { facts: await step.observe(scene, bench) };
  } catch (error) {
    // No failure of the step, so no matter for the person to rule on: it is done again once there is room.
    if (rethrow || isDiskFull(error)) throw error;
    outcome = { why: error instanceof Fault ? error.message : String((error as Error)?.stack ?? error) };
  } finally {
    clearInterval(watch);
    rmSync(scratch, { recursive: true, force: true });
  }
  if (ended.aborted) return begun.notices;
  // Read anew, since a command may have written a secret file.
  const found = maskerFor(place.root).json(outcome, { shapes: !isJob(place) });

  const { notices } = await transact(
    place,
    (turn, mode) => {
      if (!mine(turn.state)) return;
      if ("facts" in found) recordFacts(turn, mode, step, action, found.facts);
      else giveUpObservation(turn, action, found.why);
    },
    { onNotices },
  );
  return [...begun.notices, ...notices];
}

function stepFor(mode: Mode, action: RuntimeAction): ObserveStep<unknown> {
  return action.step === READING_SOURCES ? readSources : observeStepOf(mode, action);
}

function workbench(
  place: Place,
  scene: Scene,
  id: string,
  commands: string[],
  signal: AbortSignal,
  onProgress?: (text: string) => void,
): Workbench {
  const { limits } = scene.state.settings;
  const folder = join(sessionDir(place), "actions", id);
  // A runner writes its report there unmasked, so it lies outside the project.
  const dir = sessionStateFile(place, `scratch/${id}`);
  let runs = 0;
  return {
    root: place.root,
    sessionDir: sessionDir(place),
    stateDir: sessionStateFile(place, ""),
    dir,
    signal,
    limits,
    findDocument: (named, files) => findDocument(place.root, named, files),
    progress: (text) => onProgress?.(text),
    keep(name, given) {
      const content = maskerFor(place.root).bytes(Buffer.from(given));
      writeWhole(join(folder, name), content, { durable: true });
      backUpFile(place, `actions/${id}/${name}`);
      return { path: `actions/${id}/${name}`, hash: hashOf(content) };
    },
    async run(command, { env } = {}) {
      if (!commands.includes(command) || !scene.world.approved(command))
        throw refused(`Nobody approved this command: ${command}`);
      signal.throwIfAborted();
      onProgress?.(command);
      const { runCommand } = await import("../evidence/command.ts");
      await awaitEarlierCommand(place);
      return runCommand(command, {
        cwd: place.root,
        outputFile: join(folder, `output-${++runs}.txt`),
        timeoutMs: limits.command_seconds * 1000,
        maxBytes: limits.output_bytes,
        signal,
        onStart: (group) => noteCommand(place, group),
        // The code under test is a model's too, and may not steer the session.
        env: { ...env, CS_SCIENTIST_AGENT: "1" },
      });
    },
  };
}
