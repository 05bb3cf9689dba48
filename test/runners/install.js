// Installs the locked Vitest into test/runners/node_modules, unless it is there already.
import { existsSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { npm } from "../../scripts/run.js";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const json = (path) => JSON.parse(readFileSync(here(path), "utf8"));
const manifest = "node_modules/vitest/package.json";

if (
  !existsSync(here(manifest)) ||
  json(manifest).version !== json("package-lock.json").packages["node_modules/vitest"].version
) {
  console.error("Installing Vitest for the tests.");
  npm(["ci", "--global=false", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"], { cwd: here(".") });
}
