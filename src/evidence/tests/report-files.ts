import { readdirSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { orNull } from "../../protocol/or-null.ts";

const UNSEARCHED = /^(?:\..*|node_modules|venv|vendor|__pycache__|site-packages|deps|incremental|fixtures|testdata)$/;

/** The files that a command names and that could be reports. */
export function namedFiles(command: string, root: string): string[] {
  const words = [...command.matchAll(/"([^"]*)"|'([^']*)'|([^\s"'=<>;&|]+)/g)].map((m) => m[1] ?? m[2] ?? m[3] ?? "");
  const paths = words
    .map((word) => word.replace(/^--[\w.-]+=/, ""))
    .filter((word) => /\.(?:xml|json|trx)$/i.test(word));
  // CTest takes the path from the folder that it tests.
  const folder = /\s--test-dir[= ](\S+)/.exec(command)?.[1] ?? ".";
  return [...new Set(paths.flatMap((path) => [resolve(root, path), resolve(root, folder, path)]))];
}

export function xmlFilesUnder(folder: string): string[] {
  return (orNull(() => readdirSync(folder, { withFileTypes: true })) ?? []).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return UNSEARCHED.test(entry.name) && entry.name !== ".vitest" ? [] : xmlFilesUnder(path);
    return entry.isFile() && /\.(?:xml|trx)$/i.test(entry.name) ? [path] : [];
  });
}

/**
 * Notes the files as they are, and returns a test for "written since". Comparing a file with itself needs no clock,
 * so a report from a moment ago, or one dated in the future, is still stale.
 */
export function watch(paths: string[]): (path: string) => boolean {
  const before = new Map(paths.map((path) => [path, stamp(path)]));
  return (path) => {
    const now = stamp(path);
    return now !== null && now !== before.get(path);
  };
}

function stamp(path: string): string | null {
  const stat = orNull(() => statSync(path, { bigint: true }));
  return stat?.isFile() ? `${stat.ino} ${stat.size} ${stat.mtimeNs}` : null;
}
