import { existsSync } from "node:fs";
import { join } from "node:path";
import { refused } from "../protocol/fault.ts";

/** The words that start this very copy. Under npx or from a clone, `cs-scientist` is another or is not on PATH. */
export function ownCommand(): [program: string, ...args: string[]] {
  // This file runs from the dist/ of an installed copy or of the package, and from src/runtime/ under test.
  const near = (path: string): string => join(import.meta.dirname, path);
  const script = ["start.cjs", "../bin/cs-scientist.js", "../../bin/cs-scientist.js"].map(near).find(existsSync);
  if (!script) throw refused("bin/cs-scientist.js is missing. Install cs-scientist again.");
  if (!process.versions.bun) return [process.execPath, script];
  // A host that loads this code into itself is not Node. The installed launcher knows where Node is.
  return process.platform === "win32" ? ["node", script] : [near("../bin/cs-scientist")];
}
