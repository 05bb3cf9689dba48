// The files of a user's mode, from its folder or from a session's copy. They are read once, and that text is what is
// hashed, copied and run.
import { readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import type { Turn } from "../engine/turn.ts";
import { badInput, refused } from "../protocol/fault.ts";
import type { ModeCopy } from "../protocol/graph.ts";
import { hashOf } from "../protocol/hash.ts";
import { orNull } from "../protocol/or-null.ts";
import { copyFolder, sessionPath } from "../protocol/paths.ts";
import { decodeText, looksGarbled, oneLine, visible } from "../protocol/text.ts";
import { type Place, sessionDir } from "../store/project.ts";
import { isModeName, type ModeFolder, nameFault } from "./catalog.ts";

export const ENTRY = "mode.ts";
const MOST_FILES = 200;
const MOST_MIB = 2;
/** What systems, editors and package managers leave in a folder. */
const STRAY = /^[.#]|~$|\.(?:sw[a-p]|bak|orig|tmp)$|^(?:node_modules|thumbs\.db|desktop\.ini)$/i;

export interface ModeSource {
  name: string;
  /** Where its author edits it, as messages give that. */
  folder: string;
  /** Each file's text, by path. */
  files: Map<string, string>;
  hash: string;
}

export function readFolder({ name, origin, path, shown }: ModeFolder): ModeSource {
  const refuse = (why: string): never => {
    throw badInput(visible(`The mode ${name} in ${shown} cannot be used: ${why}.`));
  };
  const fault = nameFault(name);
  if (fault) refuse(`${fault}. Rename the folder`);
  if (!statSync(join(path, ENTRY), { throwIfNoEntry: false })?.isFile())
    refuse(`it has no ${ENTRY}. For a sample, run: cs-scientist mode new NAME`);

  const top = realpathSync(path);
  const files = new Map<string, string>();
  let [count, bytes] = [0, 0];
  const enter = (prefix: string, above: string[]): void => {
    for (const entry of readdirSync(join(top, prefix)).filter((each) => !STRAY.test(each))) {
      const file = prefix + entry;
      const real = targetOf(join(top, file)) ?? refuse(`${file} is a link that leads nowhere. Mend or delete it`);
      // A repository could link to a file of its reader's, which a session would then copy.
      if (origin === "project" && !real.startsWith(top + sep))
        refuse(`${file} is a link that leaves the folder. Put a copy in its place`);
      const stats = statSync(real);
      bytes += stats.isFile() ? stats.size : 0;
      if (++count > MOST_FILES || bytes > MOST_MIB * 2 ** 20)
        refuse(`it holds over ${MOST_FILES} files or ${MOST_MIB} MiB, and each session copies it. Move some out`);
      if (stats.isDirectory() && !above.includes(real)) enter(`${file}/`, [...above, real]);
      if (!stats.isFile()) continue;
      const content = readFileSync(real);
      const text = decodeText(content);
      const isBinary = text.includes("\0");
      if (isBinary ? /\.(?:ts|md)$/.test(file) : looksGarbled(content, text))
        refuse(`${file} is in an encoding that cannot be told for sure. Save it as UTF-8`);
      // A mode has no way to use a binary file.
      if (!isBinary) files.set(file, text);
    }
  };
  enter("", [top]);
  return sourceOf(name, shown, files);
}

/** The journal may be a stranger's, so nothing that it says of the copy is believed. */
export function readCopy(place: Place, name: string, copy: ModeCopy): ModeSource {
  const files = new Map<string, string>();
  for (const path of Object.keys(copy.files).slice(0, MOST_FILES)) {
    const file = targetOf(join(sessionDir(place), copyFolder(copy), path));
    if (!file?.startsWith(realpathSync(sessionDir(place)) + sep)) continue;
    const stats = statSync(file);
    // As UTF-8, a file may be three times as long as it was saved.
    if (stats.isFile() && stats.size <= 3 * MOST_MIB * 2 ** 20)
      files.set(path, readFileSync(file, "utf8").replaceAll("\r\n", "\n"));
  }
  const source = sourceOf(name, oneLine(visible(copy.folder)), files);
  if (isModeName(name) && source.hash === copy.hash) return source;
  throw refused(
    `The session's copy of its mode, in ${visible(sessionPath(place.id, copyFolder(copy)))}, is edited or incomplete. ` +
      `Restore it from git, or replace it with the mode's folder: cs-scientist mode reload --session ${place.id}`,
  );
}

export function storeCopy(turn: Turn, source: ModeSource): ModeCopy {
  const files = [...source.files].map(([path, text]) => {
    const file = turn.store(`${copyFolder(source)}/${path}`, text);
    if (file.hash === hashOf(text)) return [path, file];
    throw refused(
      `${source.folder}/${path} holds one of your secrets, and the session would keep a copy. Take it out and try again.`,
    );
  });
  return { hash: source.hash, folder: source.folder, files: Object.fromEntries(files) };
}

export function sourceOf(name: string, folder: string, files: Map<string, string>): ModeSource {
  const sorted = [...files].sort(([a], [b]) => (a < b ? -1 : 1));
  return { name, folder, files: new Map(sorted), hash: hashOf(JSON.stringify(sorted)) };
}

function targetOf(path: string): string | null {
  return orNull(() => realpathSync(path));
}
