// Times the command on stdin. It is a process of its own because a child's start-up time and peak memory both grow
// with the size of its parent.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";

const { argv, env, cwd, input = "" } = JSON.parse(readFileSync(0, "utf8"));
const started = process.hrtime.bigint();
const { status, stdout, stderr } = spawnSync(argv[0], argv.slice(1), {
  env,
  cwd,
  input,
  encoding: "utf8",
  maxBuffer: 2 ** 27,
});
console.log(JSON.stringify({ ms: Number(process.hrtime.bigint() - started) / 1e6, status, stdout, stderr }));
