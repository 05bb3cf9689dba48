import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";

/** A host or a model may name a file by either end of a symbolic link. The file need not exist yet. */
export function spellings(path: string): string[] {
  return [...new Set([path, realPath(path)])];
}

function realPath(path: string): string {
  if (existsSync(path)) return realpathSync(path);
  return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path));
}
