import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { isSandboxed } from "../../src/hosts/claude/sandbox.ts";
import { newProject } from "../support/project.js";

const WEAKEST_FIRST = [
  "user/settings.json",
  "repo/app/.claude/settings.json",
  "repo/.claude/settings.local.json",
  "managed/managed-settings.json",
  "managed/managed-settings.d/10-all.json",
  "managed/managed-settings.d/20-team.json",
];

function machine(files) {
  const { root, write } = newProject({ "repo/.git/HEAD": "", "repo/app/index.js": "", ...files });
  const folders = { managed: join(root, "managed"), user: join(root, "user") };
  const cwd = join(root, "repo/app");
  return { write, isSandboxed: (...words) => isSandboxed(cwd, { words, cwd }, folders) };
}

test("each of Claude Code's settings files turns the sandbox on or off over the weaker ones", () => {
  const { write, isSandboxed } = machine();
  assert.equal(isSandboxed(), false);
  for (const [index, path] of WEAKEST_FIRST.entries()) {
    const enabled = index % 2 === 0;
    write(path, JSON.stringify({ sandbox: { enabled } }));
    assert.equal(isSandboxed(), enabled, path);
  }
});

test("a flag sets the sandbox over the user's files, and under the organisation's", () => {
  const [on, off] = [true, false].map((enabled) => JSON.stringify({ sandbox: { enabled } }));
  const { write, isSandboxed } = machine({ "repo/.claude/settings.local.json": off, "repo/app/on.json": on });
  assert.equal(isSandboxed("--settings", "on.json"), true);
  assert.equal(isSandboxed(`--managed-settings=${on}`, "--settings", off), true);
  write("managed/managed-settings.json", off);
  assert.equal(isSandboxed("--settings", on), false);
});

test("a settings file that is damaged, or silent on the sandbox, leaves it to the next", () => {
  const { isSandboxed } = machine({
    "user/settings.json": '\uFEFF{"sandbox": {"enabled": true}}',
    "repo/app/.claude/settings.json": '{"sandbox": {"excludedCommands": ["docker *"]}}',
    "repo/.claude/settings.local.json": '{"sandbox": ',
    "managed/managed-settings.json": "null",
  });
  assert.equal(isSandboxed(), true);
});
