import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { userEnvironment } from "../../src/evidence/environment.ts";
import { excerpt } from "../../src/evidence/output.ts";
import { bench } from "./bench.js";

const outputOf = (run) => readFileSync(run.outputFile, "utf8");
const isAlive = (pid) =>
  /^[^Z]/.test(spawnSync("ps", ["-o", "stat=", "-p", `${pid}`], { encoding: "utf8" }).stdout.trim());

async function assertEnded(pid) {
  assert.ok(pid > 0);
  for (let tries = 0; tries < 20 && isAlive(pid); tries++) await sleep(100);
  assert.equal(isAlive(pid), false);
}

test("both streams are kept in order, with the exit code, and stdin is at its end", async (t) => {
  const run = await bench(t).run('echo a; echo b >&2; cat; read x; echo "$WORD"; exit 3', { env: { WORD: "é" } });
  assert.deepEqual([outputOf(run), run.exitCode, run.timedOut, run.cut], ["a\nb\né\n", 3, false, false]);
});

test("a child left behind ends with the command", async (t) => {
  const run = await bench(t).run("sleep 600 & echo $!");
  assert.equal(run.exitCode, 0);
  await assertEnded(Number(outputOf(run)));
});

test("a child in a group of its own ends when the command is stopped", async (t) => {
  const script = `const { pid } = require("child_process").spawn("sleep", ["60"], { detached: true });
    console.log(pid); require("fs").writeFileSync("ready", "");`;
  const { run, root } = bench(t, { "a.cjs": script });
  const stop = new AbortController();
  const running = run("node a.cjs", { signal: stop.signal });
  while (!existsSync(join(root, "ready"))) await sleep(20);
  stop.abort();
  await assertEnded(Number(outputOf(await running)));
});

test("a hanging command is ended even if it ignores the request", async (t) => {
  const run = await bench(t).run("trap '' TERM; sleep 600 & echo $!; wait", { timeoutMs: 1000 });
  assert.deepEqual([run.timedOut, run.exitCode], [true, null]);
  await assertEnded(Number(outputOf(run)));
});

test("an aborted command has no exit code, even if it answers with 0", async (t) => {
  const { run, root } = bench(t);
  const stop = new AbortController();
  const running = run("trap 'exit 0' TERM; touch ready; sleep 600 & wait", { signal: stop.signal });
  while (!existsSync(join(root, "ready"))) await sleep(20);
  stop.abort();
  const { exitCode, timedOut } = await running;
  assert.deepEqual([exitCode, timedOut], [null, false]);
});

test("megabytes of output keep their head and tail", async (t) => {
  const { run } = bench(t);
  const flood = await run("echo first; yes | head -c 20000000; echo last", { maxBytes: 1000 });
  assert.equal(flood.cut, true);
  assert.match(outputOf(flood), /^first\n[y\n]{494}\n\[\.\.\. 19999011 bytes cut \.\.\.\]\n[y\n]{495}last\n$/);
  const fits = await run("printf 0123456789", { maxBytes: 10 });
  assert.deepEqual([fits.cut, outputOf(fits)], [false, "0123456789"]);
});

test("a folder that is gone gives a run that says so", async (t) => {
  const { run, root } = bench(t);
  const failed = await run("true", { cwd: join(root, "gone") });
  assert.equal(failed.exitCode, null);
  assert.match(outputOf(failed), /could not start in .*gone/);
});

test("an excerpt is verbatim to 32 KB, and never splits a character", () => {
  assert.equal(excerpt("é".repeat(16384)), "é".repeat(16384));
  assert.match(excerpt("€".repeat(20000)), /^€+\n\[\.\.\. \d+ bytes cut \.\.\.\]\n€+$/);
});

test("a command gets the user's environment, without the marks of a host", async (t) => {
  const user = { FORCE_COLOR: "1", AGENT: "1", GIT_EDITOR: "vi", CLAUDE_CONFIG_DIR: "mine" };
  assert.deepEqual(userEnvironment({ ...user, CLAUDECODE: "1", AI_AGENT: "x", CLAUDE_CODE_SESSION_ID: "s" }), user);
  assert.deepEqual(userEnvironment({ OPENCODE: "1", AGENT: "1", GIT_EDITOR: "true" }), { GIT_EDITOR: "true" });
  const { tests, root } = bench(t, { "env.cjs": 'require("fs").writeFileSync("seen", JSON.stringify(process.env));' });
  await tests("node env.cjs");
  const ofShell = ([name]) => !["PWD", "OLDPWD", "SHLVL", "_"].includes(name);
  const sorted = (env) => Object.entries(env).filter(ofShell).sort();
  const seen = sorted(JSON.parse(readFileSync(join(root, "seen"), "utf8")));
  const expected = new Set(sorted(userEnvironment(process.env)).map(String));
  assert.deepEqual(
    seen.filter((entry) => !expected.has(String(entry))).map(([name]) => name),
    [],
  );
});
