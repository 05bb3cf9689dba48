import { readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { orNull } from "../protocol/or-null.ts";

/** Ends the walk round a loop of links. */
const MAX_LINKS = 40;

/** Resolves links in as much of the path as exists, so that a file has one name whether or not it is there yet. */
export function realPath(path: string): string {
  return follow(path, { links: MAX_LINKS });
}

function follow(path: string, left: { links: number }): string {
  try {
    return realpathSync.native(path);
  } catch {
    if (dirname(path) === path) return path;
    const folder = follow(dirname(path), left);
    // A write to a link whose target is missing creates that target.
    const target = orNull(() => readlinkSync(path));
    return target !== null && left.links-- > 0 ? follow(resolve(folder, target), left) : join(folder, basename(path));
  }
}

export function isInside(folder: string, path: string): boolean {
  const route = relative(realPath(folder), realPath(path));
  return route.split(sep)[0] !== ".." && !isAbsolute(route);
}

/** A host or a model may name a file by either end of a symbolic link. */
export function spellings(path: string): string[] {
  return [...new Set([path, realPath(path)])];
}
