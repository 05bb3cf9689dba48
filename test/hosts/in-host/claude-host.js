// Claude Code as runs.js sees a host: with its mod, and on the fallback.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { readSource } from "../../../src/install/source.ts";
import { HOSTS } from "../support/binaries.js";
import { call } from "../support/model.js";
import { installPacked } from "../support/packed.js";
import { makeWorld } from "../support/world.js";

export const claudeHost = {
  title: "Claude Code",
  memoryFile: "CLAUDE.md",

  makeWorld(t, model) {
    const world = makeWorld(t, { model });
    return { ...world, ...installPacked(world) };
  },

  allowOnly(world, folders) {
    const permissions = { allow: folders.map((folder) => `Edit(${folder}/**)`) };
    writeFileSync(join(world.home, ".claude/settings.json"), JSON.stringify({ permissions }));
  },

  /** Each message is one run of `claude -p`. */
  converse(world, { mayWrite = false, cwd, mode = "manual", args: more = [] } = {}) {
    const args = ["--permission-mode", mode, ...(mayWrite ? ["--allowedTools", "Bash,Write,Edit"] : []), ...more];
    const id = randomUUID();
    let turns = 0;
    let child;
    async function say(text) {
      const session = [turns++ === 0 ? "--session-id" : "--resume", id];
      child = world.run(HOSTS.claude.binary, ["-p", ...session, ...args], { input: text, cwd });
      const { stdout, stderr, signal } = await child;
      assert.ok(signal || stdout, stderr);
      return stdout;
    }
    return { id, say, kill: () => process.kill(child.pid, "SIGKILL") };
  },

  isAgent: (request) => request.isSubagent,

  /** A request for a title or for a compaction's summary. */
  isHousekeeping: (request) => request.tools.length === 0 || request.lastText.includes("<summary>\n"),

  /** The words that an agent was last sent, less what the host wraps them in. */
  handoffOf: (request) =>
    request.prompts
      .map((prompt) => prompt.replace(/<system-reminder>.*?<\/system-reminder>/gs, "").trim())
      .findLast(Boolean)
      .replace(/^The coordinator sent a message while you were working:\n/, "")
      .replace(/\s*Address this before completing your current task\.$/, ""),

  tools: {
    shell: (command) => call("Bash", { command }),
    read: (file_path) => call("Read", { file_path }),
    write: (file_path, content) => call("Write", { file_path, content }),
    dispatch: (role, prompt) => call("Agent", { subagent_type: `cs-scientist:${role}`, description: "work", prompt }),
  },
};

const managed = (settings) => ["--managed-settings", JSON.stringify(settings)];
const guardOptions = (options) => ({ pluginConfigs: { "cc-plugin-sec-default@builtin": { options } } });

/** The arguments under which an organisation forbids its users' mods, and under which it only watches them. */
export const FORBID_MODS = managed(guardOptions({ allowManagedModsOnly: true }));
export const WATCH_MODS = managed(guardOptions({ allowManagedModsOnly: false }));

const rolePrompts = readSource().agents.map(({ body }) => body.trim().slice(0, 200));

export const claudeFallbackHost = {
  ...claudeHost,
  title: "Claude Code with mods forbidden",
  headlessAgents: true,
  converse: (world, options) => claudeHost.converse(world, { ...options, args: FORBID_MODS }),
  isAgent: ({ system }) => rolePrompts.some((prompt) => system.includes(prompt)),
};
