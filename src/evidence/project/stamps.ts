// A snapshot leaves out what is ignored, built, installed or secret. Tests can load all of that, so its changes are
// noticed here, by what the file system says of each file and with none of them read.
import { lstatSync, readdirSync, realpathSync, type Stats, statSync } from "node:fs";
import { isAbsolute, join, relative, sep } from "node:path";
import { orNull } from "../../protocol/or-null.ts";
import { SESSIONS_FOLDER } from "../../protocol/paths.ts";

/** By path from the project's root. A stamp changes whenever its file does: no program can set a change time back. */
export type Stamps = Record<string, string>;

/** A link may lead to a whole disk. */
const MOST_BEHIND_A_LINK = 20_000;
const EXECUTABLE = ":x";

/** Every file in the project, and what its links lead to outside it, under the link's own path. */
export function stampProject(root: string): Stamps {
  const stamps = new Map<string, string>();
  const realRoot = realpathSync(root);
  const visit = (folder: string, most: number): void => {
    for (const name of orNull(() => readdirSync(join(root, folder))) ?? []) {
      const path = folder + name;
      if (name === ".git" || path === SESSIONS_FOLDER || stamps.size >= most) continue;
      const stats = orNull(() => lstatSync(join(root, path)));
      if (stats?.isDirectory()) visit(`${path}/`, most);
      else if (stats) stamps.set(path, stampOf(stats));
      if (stats?.isSymbolicLink() && most === Number.POSITIVE_INFINITY) follow(path);
    }
  };
  const follow = (path: string): void => {
    const target = orNull(() => realpathSync(join(root, path)));
    // A link to a folder above the project would list the project again.
    if (!target || pathIn(realRoot, target) !== null || pathIn(target, realRoot) !== null) return;
    const stats = statSync(target);
    if (stats.isDirectory()) visit(`${path}/`, stamps.size + MOST_BEHIND_A_LINK);
    else if (stats.isFile()) stamps.set(`${path} -> ${target}`, stampOf(stats));
  };
  visit("", Number.POSITIVE_INFINITY);
  return Object.fromEntries(stamps);
}

export function stampFiles(root: string, paths: string[]): Stamps {
  return Object.fromEntries(
    paths.flatMap((path) => {
      const stats = orNull(() => lstatSync(join(root, path)));
      return stats ? [[path, stampOf(stats)]] : [];
    }),
  );
}

/** Where a link leads: a path from the project's root, or an absolute one outside it. Null for anything else. */
export function linkTarget(root: string, path: string): string | null {
  const file = join(root, path);
  const target = orNull(() => (lstatSync(file).isSymbolicLink() ? realpathSync(file) : null));
  return target && (pathIn(realpathSync(root), target) ?? target);
}

function pathIn(folder: string, file: string): string | null {
  const path = relative(folder, file);
  return path.split(sep)[0] === ".." || isAbsolute(path) ? null : path.replaceAll(sep, "/") || ".";
}

function stampOf({ ino, size, ctimeMs, mode }: Stats): string {
  return `${ino}:${size}:${ctimeMs}${mode & 0o100 ? EXECUTABLE : ""}`;
}

export function isExecutable(stamp: string): boolean {
  return stamp.endsWith(EXECUTABLE);
}
