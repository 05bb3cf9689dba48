import type { Mode } from "../engine/mode.ts";
import type { State } from "../engine/state.ts";
import { LOADERS } from "../modes/index.ts";
import { peek } from "../store/load.ts";
import type { Place } from "../store/project.ts";
import { findMode, noSuchMode } from "./catalog.ts";

/** A mode to start, by its name or an alias. With no `root`, a built-in one. */
export async function loadMode(typed: string, root?: string): Promise<Mode> {
  const name = findMode(typed, root)?.name ?? "";
  const mode = (await (await import("./built-in.ts")).loadBuiltIn(name)) ?? (await LOADERS[name]?.());
  if (!mode) throw noSuchMode(typed, root);
  return mode;
}

/** The mode that a session runs. */
export async function sessionMode(place: Place, state: State = peek(place)): Promise<Mode> {
  return loadMode(state.mode);
}
