import { findFolder, type ModeFolder } from "../loader/catalog.ts";
import { changedFiles, isCopyTrusted, recordConsent } from "../loader/consent.ts";
import { type ModeSource, readCopy, readFolder } from "../loader/folder.ts";
import type { LoadedMode } from "../loader/guard.ts";
import { loadFolder, loadMode, sessionMode } from "../loader/load.ts";
import { copyFolder, sessionPath } from "../protocol/paths.ts";
import { visible } from "../protocol/text.ts";
import { mustBePersonIn } from "../runtime/allow-commands.ts";
import { peek } from "../store/load.ts";
import type { Place } from "../store/project.ts";
import { isTrusted, trustCopy } from "../store/trusted-modes.ts";
import { notify } from "./output.ts";
import { CONSENT, choose, onTerminal } from "./person.ts";

/** As `loadMode`, but a person at the terminal is asked for the consent that it needs. */
export async function loadAsking(name: string, root: string): Promise<LoadedMode> {
  const folder = findFolder(root, name);
  if (!folder) return loadMode(name, root);
  const source = readFolder(folder);
  if (isTrusted(folder, source.hash) || !(await agrees(root, source, folder.shown, changedFiles(folder, source))))
    return loadFolder(folder, source);
  return trustAndLoad(folder, source);
}

/** The consent stands even if the mode does not load. */
export async function trustAndLoad(folder: ModeFolder, source: ModeSource): Promise<LoadedMode> {
  recordConsent(folder, source);
  const mode = await loadFolder(folder, source);
  recordConsent(folder, source, mode.graph);
  return mode;
}

/** As `sessionMode`, likewise. */
export async function sessionModeAsking(place: Place): Promise<LoadedMode> {
  const state = peek(place);
  const source = state.modeCopy && readCopy(place, state.mode, state.modeCopy);
  if (
    source &&
    !isCopyTrusted(place, source) &&
    (await agrees(place.root, source, sessionPath(place.id, copyFolder(source))))
  )
    trustCopy({ name: source.name, root: place.root }, source.hash);
  return sessionMode(place, state);
}

async function agrees(
  root: string,
  { name, files }: ModeSource,
  where: string,
  changed?: string[] | null,
): Promise<boolean> {
  if (!onTerminal()) return false;
  mustBePersonIn(root, "mode trust");
  const which = changed
    ? `Changed since you trusted it: ${changed.join(", ")}`
    : `Files: ${[...files.keys()].join(", ")}`;
  notify([`The mode ${name} in ${where} is code, which would run with your rights.`, which].map(visible));
  return (await choose("Trust it as it is now?", CONSENT)) === "yes";
}
