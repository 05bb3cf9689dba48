import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ROLES } from "../../src/protocol/roles.ts";
import { runClaude } from "./support/claude.js";
import { assertWithinBudget } from "./support/context-budget.js";
import { call, startModel } from "./support/model.js";
import { installPacked, installTarball } from "./support/packed.js";
import { CLI, makeWorld, until } from "./support/world.js";

/** A conversation that has nothing to do with us: one shell command, then an answer. */
async function setUp(t) {
  let command;
  const model = await startModel(t, ({ toolResults }) => toolResults[0]?.text ?? call("Bash", { command }));
  const world = makeWorld(t, { model });
  // No quote: Claude Code keeps a folder with one off its shell's PATH.
  world.env.CLAUDE_CONFIG_DIR = join(world.home, "Zoë config");
  async function converse(line = "echo unrelated") {
    command = line;
    const from = model.requests.length;
    const { json, stderr } = await runClaude(world, "Run it.", { args: ["--allowedTools", "Bash"] });
    assert.equal(stderr, "");
    return { result: json.result, requests: model.requests.slice(from) };
  }
  return { world, converse };
}

test("Claude Code loads the plugin, at little cost to an unrelated conversation, which outlives the package and Node", async (t) => {
  const { world, converse } = await setUp(t);
  const bare = await converse();
  // A Node of its own, so that it can be removed.
  const node = join(world.dir, "old-node");
  fs.copyFileSync(process.execPath, node);
  const { bin, packageDir } = installTarball(join(world.dir, "npm"));
  assert.equal((await world.run(node, [bin, "install", "--yes", "--workflows"])).code, 0);
  const plugin = join(world.env.CLAUDE_CONFIG_DIR, "skills/cs-scientist");

  const validation = await world.run("claude", ["plugin", "validate", plugin]);
  assert.equal(validation.code, 0, validation.stdout);
  assert.match(
    (await world.run("claude", ["plugin", "list"])).stdout,
    /cs-scientist@skills-dir(\n.+)*Status: . loaded/,
  );

  const { requests } = await converse();
  for (const role of Object.keys(ROLES)) assert.ok(requests[0].raw.includes(`cs-scientist:${role}`), role);
  assertWithinBudget(t, bare.requests, requests);
  const memo = new URL("../fixtures/modes/memo", import.meta.url);
  fs.cpSync(memo, join(world.home, ".config/cs-scientist/modes/memo"), { recursive: true });
  assert.equal((await world.run(node, [bin, "mode", "trust", "memo"])).code, 0);
  assertWithinBudget(t, requests, (await converse()).requests, 0);

  const { version } = JSON.parse(fs.readFileSync(join(packageDir, "package.json"), "utf8"));
  fs.rmSync(packageDir, { recursive: true });
  fs.rmSync(node);
  assert.equal((await converse("cs-scientist --version")).result, version);
  fs.rmSync(join(world.bin, "node"));
  assert.equal((await converse()).result, "unrelated");
});

test("Claude Code gives each installed agent only its role's tools, and the critic no CLAUDE.md", async (t) => {
  const roles = ["cs-scientist-critic", "mastery-builder"];
  const dispatch = (role) =>
    call("Agent", { subagent_type: `cs-scientist:${role}`, description: "Work", prompt: `For ${role}` });
  const model = await startModel(t, ({ isSubagent, calls }) =>
    isSubagent || calls.length > 0 ? "Done." : roles.map(dispatch),
  );
  const world = makeWorld(t, { model });
  fs.writeFileSync(join(world.project, "CLAUDE.md"), "HOUSE-RULE");
  installPacked(world);
  await runClaude(world, "Go.", { args: ["--allowedTools", "Agent"] });

  const [critic, builder] = roles.map((role) =>
    model.requests.find(({ isSubagent, raw }) => isSubagent && raw.includes(`For ${role}`)),
  );
  assert.deepEqual(critic.tools, []);
  assert.deepEqual(builder.tools.toSorted(), ["Edit", "Glob", "Grep", "Read", "Write"]);
  assert.deepEqual(
    [critic, builder].map(({ raw }) => raw.includes("HOUSE-RULE")),
    [false, true],
  );
});

test("an install killed just before its last file leaves Claude Code working, and the next one finishes it", async (t) => {
  const { world, converse } = await setUp(t);
  const killer = join(world.dir, "killer.cjs");
  fs.writeFileSync(
    killer,
    `const fs = require("node:fs"), { renameSync } = fs;
     fs.renameSync = (from, to) => (to.endsWith("plugin.json") ? process.kill(process.pid, "SIGKILL") : renameSync(from, to));`,
  );
  assert.equal((await world.run("node", ["--require", killer, CLI, "install", "--claude"])).signal, "SIGKILL");
  const { result, requests } = await converse();
  assert.equal(result, "unrelated");
  assert.ok(!requests[0].raw.includes("cs-scientist:"));
  assert.match((await world.run("node", [CLI, "install", "--claude"])).stdout, /interrupted.*\n.*installed/);
});

test("on a terminal, install and uninstall ask about the host that they found", async (t) => {
  const world = makeWorld(t);
  const { bin, pluginDir } = installPacked(world);
  const tmux = (...args) => world.run("tmux", ["-S", join(world.tmp, "tmux"), ...args]);
  const shows = (text) => until(async () => (await tmux("capture-pane", "-p")).stdout.includes(text), text);
  await tmux("new-session", "-d", "-x", "200", "-y", "50", "sh");
  try {
    for (const [command, question, key, reply, installed] of [
      ["uninstall", "Remove cs-scientist from Claude Code?", ["y", "Enter"], "removed cs-scientist", false],
      ["install", "Install into Claude Code", ["n", "Enter"], "Nothing was changed.", false],
      ["install", "Install into Claude Code", ["C-c"], "Cancelled.", false],
      ["install", "Install into Claude Code", ["Enter"], "then type /cs-scientist", true],
    ]) {
      await tmux("respawn-pane", "-k", "sh", "-c", '"$0" "$1"; read line', bin, command);
      await shows(question);
      await tmux("send-keys", ...key);
      await shows(reply);
      assert.equal(fs.existsSync(pluginDir), installed);
    }
  } finally {
    await tmux("kill-server");
  }
});
