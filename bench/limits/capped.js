import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, rmSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { pipeline, Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { isAlive } from "../../src/store/processes.ts";
import { BIN } from "../../test/support/project.js";

export const CONFIG = ".cs-scientist/config.json";

const PROBE = fileURLToPath(new URL("probe.cjs", import.meta.url));
/** The kernel's caps on each process: all its writable memory, buffers included, and its CPU seconds. */
const CAPS = [`--data=${3 * 2 ** 30}`, "--cpu=90", "--core=0"];
/** A process that hangs uses no CPU. */
const HUNG_MS = 600_000;

/** Runs the built command line. `cpu` is the sum over its Node processes and `mib` the highest peak among them. */
export async function capped(project, args, { input = "", program = BIN, env } = {}) {
  const usage = join(project.env.TMPDIR, "usage");
  rmSync(usage, { force: true });
  const probing = { NODE_OPTIONS: `--require ${JSON.stringify(PROBE)}`, BENCH_USAGE: usage };
  const child = spawn("prlimit", [...CAPS, process.execPath, program, ...args], {
    cwd: project.root,
    env: { ...project.env, PATH: process.env.PATH, ...probing, ...env },
    timeout: HUNG_MS,
    killSignal: "SIGKILL",
  });
  // A refusal closes the pipe early.
  pipeline(Readable.from(input), child.stdin, () => {});
  const [stdout, stderr, [code, signal]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "close"),
  ]);
  assert.ok(!signal, `${signal} ended it. ${/FATAL.*/.exec(stderr) ?? ""}`);

  const notes = () => readFileSync(usage, "utf8").trim().split("\n").map(JSON.parse);
  while (notes().some(({ started }) => started && isAlive(started))) await sleep(20);
  const used = notes().filter(({ started }) => !started);
  assert.equal(used.length * 2, notes().length, "A cap ended a detached process.");
  const cpu = used.reduce((sum, each) => sum + each.cpu, 0);
  return { code, stdout, said: stdout + stderr, cpu, mib: Math.max(...used.map(({ mib }) => mib)) };
}

export function exited(run, code, pattern = /^/) {
  assert.ok(run.code === code && pattern.test(run.said), `It exited ${run.code}: ${run.said.slice(-350)}`);
  return run;
}

/** A refusal names the limit and says that it can be raised. */
export function refusedBy(run, key, code) {
  return exited(run, code, new RegExp(`raise\\s+limits\\.${key}`));
}

/** Does what the refusals advise. */
export function raise(session, key, value) {
  session.write(CONFIG, JSON.stringify({ limits: { [key]: value } }));
  assert.equal(session.cli(["resume", "--manual"]).code, 0);
}

export function* endless() {
  for (const chunk = Buffer.alloc(2 ** 16, "more "); ; ) yield chunk;
}

/** Ten gigabytes that take no room on the disk. */
export function writeSparse(project, path) {
  project.write(path, "It starts as text.\n");
  truncateSync(join(project.root, path), 10e9);
}
