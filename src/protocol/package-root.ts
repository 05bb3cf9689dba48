import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { refused } from "./fault.ts";

/** The package's folder, or a host's copy of it. This file runs from dist/ once bundled, and from src/ under test. */
export function packageRoot(): string {
  return basename(import.meta.dirname) === "dist" ? dirname(import.meta.dirname) : join(import.meta.dirname, "../..");
}

export function packageFile(path: string): string {
  const file = join(packageRoot(), path);
  if (!existsSync(file)) throw refused(`${file} is missing. Install cs-scientist again.`);
  return file;
}
