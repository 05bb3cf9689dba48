import { existsSync, realpathSync, statSync } from "node:fs";
import { isAbsolute, relative, resolve, sep } from "node:path";
import { readUpTo } from "../evidence/read-up-to.ts";

/** The folder may be a stranger's: a path that climbs or links out of it, or is no regular file, reads as missing. */
export function readWithin(folder: string, path: string, limit = Number.POSITIVE_INFINITY): Buffer | null {
  const file = fileWithin(folder, path);
  return file === null ? null : readUpTo(file, limit);
}

/** The real path of a file that `readWithin` would read. */
export function fileWithin(folder: string, path: string): string | null {
  const named = resolve(folder, path);
  if (!holds(folder, named) || !existsSync(named)) return null;
  const real = realpathSync.native(named);
  return holds(realpathSync.native(folder), real) && statSync(real, { throwIfNoEntry: false })?.isFile() ? real : null;
}

function holds(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route.split(sep)[0] !== ".." && !isAbsolute(route);
}
