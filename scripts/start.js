// npm start [-- ARGS]: builds, then runs the command line. With no arguments and no terminal or no host, it runs the demo.
import { createRequire } from "node:module";
import { join } from "node:path";
import { root, run } from "./run.js";

run(process.execPath, ["scripts/prepare.js"]);
// npm runs scripts in the package's folder, but paths in the arguments are the person's.
process.chdir(process.env.INIT_CWD ?? ".");

let args = process.argv.slice(2);
if (args.length === 0) {
  const obstacle = await obstacleToRunning();
  if (obstacle) {
    console.error(`${obstacle}, so this is the demo: a replay of a recorded run, with no model.`);
    args = ["demo"];
  }
}
// In this process, so that signals reach the run itself.
createRequire(import.meta.url)(join(root, "dist/cli.cjs")).main(args);

async function obstacleToRunning() {
  if (!process.stdin.isTTY || !process.stderr.isTTY) return "There is no terminal to ask on";
  const { tsImport } = await import("tsx/esm/api");
  const { findHost } = await tsImport("../src/hosts/headless/hosts.ts", import.meta.url);
  return findHost() ? null : "There is no host on PATH";
}
