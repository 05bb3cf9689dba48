// npm test [FILTER...]: builds, installs the real hosts and test runners if a chosen test needs them, and runs the matching files.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { root, run } from "./run.js";

const filters = process.argv.slice(2);
const files = readdirSync(join(root, "test"), { recursive: true })
  .map((name) => `test/${name.replaceAll("\\", "/")}`)
  .filter((path) => path.endsWith(".test.js") && !/node_modules|fixtures/.test(path))
  .filter((path) => filters.length === 0 || filters.some((filter) => path.includes(filter)))
  .sort();
if (files.length === 0) {
  console.error(`No test file's path contains ${filters.join(" or ")}.`);
  process.exit(2);
}

run(process.execPath, ["scripts/prepare.js"]);
if (files.some((path) => path.startsWith("test/hosts/"))) run(process.execPath, ["test/hosts/install-hosts.js"]);
if (files.some((path) => path.includes("runner-vitest"))) run(process.execPath, ["test/runners/install.js"]);
run(process.execPath, ["--import", "tsx", "--test", "--test-concurrency=3", "--test-reporter=spec", ...files], {
  stdio: "inherit",
});
