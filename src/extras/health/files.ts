import { readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { orNull } from "../../protocol/or-null.ts";
import { decodeText } from "../../protocol/text.ts";

/** Blind to case, as some file systems are. A path that ends in a slash is a folder. */
export function firstThere(root: string, paths: string[]): string | null {
  for (const path of paths) {
    const { dir, base } = posix.parse(path);
    const name = namesIn(join(root, dir)).find((each) => each.toLowerCase() === base.toLowerCase());
    if (name) return posix.join(dir, name, path.endsWith("/") ? "/" : "");
  }
  return null;
}

/** A folder that is absent or may not be read has nothing to count. */
export function namesIn(folder: string): string[] {
  return orNull(() => readdirSync(folder).sort()) ?? [];
}

/** Empty for a file that is absent or may not be read: advice is no reason to fail. */
export function textOf(path: string): string {
  return orNull(() => decodeText(readFileSync(path))) ?? "";
}
