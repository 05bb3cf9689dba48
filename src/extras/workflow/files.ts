import { existsSync, readdirSync, statSync } from "node:fs";
import { join, normalize } from "node:path";
import { readUpTo } from "../../evidence/read-up-to.ts";
import { badInput } from "../../protocol/fault.ts";
import { decodeText, looksBinary } from "../../protocol/text.ts";
import { type Finding, lintScript, unparsed } from "./lint.ts";

const MOST_BYTES = 2 ** 20;

/** The files named, and the scripts below the folders named. */
export function scriptsAt(paths: string[]): string[] {
  const files = paths.flatMap((path) => {
    if (!existsSync(path)) throw badInput(`${path} does not exist. Give a workflow's file, or a folder of them.`);
    if (!statSync(path).isDirectory()) return [normalize(path)];
    const below = scriptsBelow(path);
    if (below.length === 0) throw badInput(`${path} holds no .js file. Saved workflows are in .claude/workflows/.`);
    return below;
  });
  return [...new Set(files)];
}

export function lintFile(path: string): Finding[] {
  const bytes = readUpTo(path, MOST_BYTES);
  if (!bytes) return [unparsed("This is not a regular file.")];
  if (bytes.length > MOST_BYTES) return [unparsed("This file is over 1 MiB. Pass its data in args.")];
  const text = decodeText(bytes);
  return looksBinary(text) ? [unparsed("This file is binary, not a script.")] : lintScript(text);
}

function scriptsBelow(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => name !== "node_modules" && name !== ".git")
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      return entry.isDirectory() ? scriptsBelow(path) : /\.[cm]?js$/i.test(path) ? [path] : [];
    })
    .sort();
}
