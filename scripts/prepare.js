// Installs the build tools if they are missing, then builds. Uses Node's own modules only: it runs on a fresh clone.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { npm, root, run } from "./run.js";

if (!existsSync(join(root, "node_modules/esbuild"))) {
  npm(["ci", "--global=false", "--include=dev", "--ignore-scripts", "--dry-run=false"]);
}
run(process.execPath, ["scripts/build.js"]);
