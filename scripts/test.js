// npm test [FILTER...]: builds, installs the real hosts and test runners if a chosen test needs them, and runs the matching files.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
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

// A real host has timers of its own and can fall over on a loaded machine. So a file that drives one gets a second try,
// alone, and says so. Any other failure is final.
const first = runTests(files, 3);
const retried = first.failed.filter((path) => path.startsWith("test/hosts/"));
if (first.status === 0 || retried.length === 0 || retried.length < first.failed.length) process.exit(first.status ?? 1);
console.log(`\nThese failed beside other tests, and run once more alone: ${retried.join(", ")}\n`);
process.exit(runTests(retried, 1).status ?? 1);

function runTests(paths, concurrency) {
  const list = join(root, ".build/failed-tests.txt");
  rmSync(list, { force: true });
  const reporters = [
    ...["--test-reporter=spec", "--test-reporter-destination=stdout"],
    ...["--test-reporter=./scripts/failed-files.js", `--test-reporter-destination=${list}`],
  ];
  const args = ["--import", "tsx", "--test", `--test-concurrency=${concurrency}`, ...reporters, ...paths];
  const { status } = spawnSync(process.execPath, args, { cwd: root, stdio: "inherit" });
  const failed = existsSync(list) ? readFileSync(list, "utf8").split("\n") : [];
  return { status, failed: paths.filter((path) => failed.includes(join(root, path))) };
}
