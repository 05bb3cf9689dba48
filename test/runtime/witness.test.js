import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { test } from "node:test";
import * as runtime from "../../src/runtime/index.ts";
import { open } from "../support/project.js";

const driverAt = (pid) => ({ kind: "headless", host: "claude", token: "run", scope: "claude", pid });
const noted = (session) =>
  session
    .log()
    .filter(({ result }) => result === "unattended")
    .map(({ summary }) => /^"(.*)" came/.exec(summary)[1]);

test("each command from a script is let through and noted while a driver has the session", async (t) => {
  const { pid } = spawn(process.execPath, ["-e", "setInterval(() => {}, 1000)"], { stdio: "ignore" });
  t.after(() => process.kill(pid));
  const session = await open();
  const commands = {
    goal: ["goal", "add", "More"],
    hint: ["hint", "Mind it"],
    redo: ["redo", "PLANNING"],
    "repair --journal": ["repair", "--journal", "keep"],
    pause: ["pause"],
    resume: ["resume", "--manual"],
    "--allow-command": ["start", "learn", "Why?", "--allow-command", "true"],
    abort: ["abort", "--session", session.place.id],
  };
  for (const args of Object.values(commands)) {
    await runtime.resume(session.place, driverAt(pid));
    const { code, stderr } = session.cli(args);
    assert.equal(code, 0, stderr);
  }
  assert.deepEqual(noted(session), Object.keys(commands));
  const { code, stdout } = session.cli(["verify", "--session", session.place.id]);
  assert.equal(code, 0);
  assert.match(stdout, /"abort" came from a process with no terminal .* an agent did/);
});

test("nothing is noted on the manual cycle", async () => {
  const session = await open();
  assert.equal(session.cli(["hint", "Mind it"]).code, 0);
  assert.deepEqual(noted(session), []);
});

test("a process of the driver's cannot allow verify a command, though its environment is clean", async () => {
  const session = await open({ driver: driverAt(process.pid) });
  const { code, stderr } = session.cli(["verify", "--run", "--allow-command", "true"]);
  assert.equal(code, 1);
  assert.match(stderr, /is for the person/);
});
