import { existsSync } from "node:fs";
import { join } from "node:path";
import { packageFile, packageRoot } from "../protocol/package-root.ts";

/** The words that start this very copy. Under npx or from a clone, `cs-scientist` is another or is not on PATH. */
export function ownCommand(): [program: string, ...args: string[]] {
  // Only a host's copy has the first.
  const script = packageFile(
    existsSync(join(packageRoot(), "dist/start.cjs")) ? "dist/start.cjs" : "bin/cs-scientist.js",
  );
  if (!process.versions.bun) return [process.execPath, script];
  // A host that loads this code into itself is not Node. The installed launcher knows where Node is.
  return process.platform === "win32" ? ["node", script] : [join(packageRoot(), "bin/cs-scientist")];
}
