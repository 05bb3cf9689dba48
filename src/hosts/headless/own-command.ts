import { existsSync } from "node:fs";
import { join } from "node:path";
import { refused } from "../../protocol/fault.ts";

/** The shell words that start this very copy. Under npx or from a clone, `cs-scientist` is another or is not on PATH. */
export function ownCommand(): string {
  // This file runs from the dist/ of an installed copy or of the package, and from src/hosts/headless/ under test.
  const program = ["start.cjs", "../bin/cs-scientist.js", "../../../bin/cs-scientist.js"]
    .map((path) => join(import.meta.dirname, path))
    .find(existsSync);
  if (!program) throw refused("bin/cs-scientist.js is missing. Install cs-scientist again.");
  return [process.execPath, program].map((word) => `'${word.replaceAll("'", `'\\''`)}'`).join(" ");
}
