// npm test [FILTER...]: builds, installs the real hosts and test runners if a chosen test needs them, and runs the matching files.
import { readdirSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { run as runTests } from "node:test";
import { spec } from "node:test/reporters";
import { root, run } from "./run.js";

/** Files that take long start first, so that no core idles at the end. */
const SLOW_FIRST = [/packaging/, /conformance|hosts\/.*(opencode|teach)/, /hosts\/|browser|runner-|stress\//, /./];
const rank = (path) => SLOW_FIRST.findIndex((pattern) => pattern.test(path));

const filters = process.argv.slice(2);
const files = readdirSync(join(root, "test"), { recursive: true })
  .map((name) => `test/${name.replaceAll("\\", "/")}`)
  .filter((path) => path.endsWith(".test.js") && !/node_modules|fixtures/.test(path))
  .filter((path) => filters.length === 0 || filters.some((filter) => path.includes(filter)))
  .sort()
  .sort((a, b) => rank(a) - rank(b));
if (files.length === 0) {
  console.error(`No test file's path contains ${filters.join(" or ")}.`);
  process.exit(2);
}

run(process.execPath, ["scripts/prepare.js"]);
if (files.some((path) => path.includes("packaging"))) run(process.execPath, ["scripts/types.js"]);
if (files.some((path) => path.startsWith("test/hosts/"))) run(process.execPath, ["test/hosts/install-hosts.js"]);
if (files.some((path) => path.includes("runner-vitest"))) run(process.execPath, ["test/runners/install.js"]);

// `node --test` would sort the files by name. Each one's process inherits this one's folder and flags.
process.chdir(root);
process.execArgv.push("--import", new URL("typescript.js", import.meta.url).href);
// More files than cores, since a test spends part of its time waiting for a host or the disk.
runTests({ files: files.map((path) => join(root, path)), concurrency: Math.min(availableParallelism() + 2, 8) })
  .on("test:fail", ({ todo }) => {
    if (!todo) process.exitCode = 1;
  })
  .compose(new spec())
  .pipe(process.stdout);
