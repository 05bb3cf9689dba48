// Loading a user's mode runs its code, so each way here checks consent first.
import type { Mode } from "../engine/mode.ts";
import type { State } from "../engine/state.ts";
import { refused } from "../protocol/fault.ts";
import type { Graph } from "../protocol/graph.ts";
import { peek } from "../store/load.ts";
import type { Place } from "../store/project.ts";
import { loadBuiltIn } from "./built-in.ts";
import { findFolder, findMode, type ModeFolder, noSuchMode } from "./catalog.ts";
import { compile } from "./compile.ts";
import { isCopyTrusted, mustBeTrusted } from "./consent.ts";
import { type ModeSource, readCopy, readFolder } from "./folder.ts";
import type { LoadedMode } from "./guard.ts";

const copies = new Map<string, LoadedMode>();

/** A mode to start, by its name or an alias. With no `root`, a built-in one. */
export async function loadMode(typed: string, root?: string): Promise<LoadedMode> {
  const folder = root && findFolder(root, typed);
  if (folder) return loadFolder(folder);
  const mode = await loadBuiltIn(findMode(typed)?.name ?? "");
  if (!mode) throw noSuchMode(typed, root);
  return mode;
}

export async function loadFolder(folder: ModeFolder, source: ModeSource = readFolder(folder)): Promise<LoadedMode> {
  mustBeTrusted(folder, source);
  return (await import("./users-mode.ts")).buildMode(source, { validate: true });
}

/** The mode that a session runs: a built-in as it is in this release, or the session's own copy. */
export async function sessionMode(place: Place, state: State = peek(place)): Promise<LoadedMode> {
  if (!state.modeCopy) return loadMode(state.mode);
  const source = readCopy(place, state.mode, state.modeCopy);
  if (!isCopyTrusted(place, source))
    throw refused(
      `${place.id} runs its own copy of the mode ${source.name}, which is not trusted here. Its code would run with ` +
        `your rights. Read it in the session's folder, then run in a terminal: cs-scientist mode trust --session ${place.id}`,
    );
  const key = `${source.name} ${source.folder} ${source.hash}`;
  const mode = copies.get(key) ?? (await (await import("./users-mode.ts")).buildMode(source, { validate: false }));
  copies.set(key, mode);
  return mode;
}

/** Stands in for a user's mode in a turn that takes no step, and so needs none of its code. */
export function modeWithoutCode({ mode, graph, gates }: State): Mode {
  const standIn = compile(mode, { api: 1, description: "", steps: {} }, () => "");
  return { ...standIn, graph: graph as Graph, gates: Object.keys(gates) };
}

export function hasCode({ steps }: Mode): boolean {
  return Object.keys(steps).length > 0;
}
