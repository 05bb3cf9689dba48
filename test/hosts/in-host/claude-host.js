// Claude Code as the shared test bodies see a host. Another host runs them by supplying an object of this shape.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { HOSTS } from "../support/binaries.js";
import { call } from "../support/model.js";
import { installPacked } from "../support/packed.js";
import { makeWorld } from "../support/world.js";

export const claudeHost = {
  /** The file of standing instructions that the host gives to every agent unless told not to. */
  memoryFile: "CLAUDE.md",

  /** A world with the packed package installed in this host. */
  makeWorld(t, model) {
    const world = makeWorld(t, { model });
    return { ...world, ...installPacked(world) };
  },

  /** Gives the user settings that allow edits to these folders, and no other edit or command. */
  allowOnly(world, folders) {
    const permissions = { allow: folders.map((folder) => `Edit(${folder}/**)`) };
    writeFileSync(join(world.home, ".claude/settings.json"), JSON.stringify({ permissions }));
  },

  /** `say` types one message and waits for the host to end. It gives the last reply and all that the host displayed. */
  converse(world, { mayWrite = false, cwd } = {}) {
    const args = ["--permission-mode", "manual", ...(mayWrite ? ["--allowedTools", "Bash,Write,Edit"] : [])];
    const id = randomUUID();
    let turns = 0;
    function say(text) {
      const session = [turns++ === 0 ? "--session-id" : "--resume", id];
      const output = ["-p", "--verbose", "--output-format", "stream-json"];
      const child = world.run(HOSTS.claude.binary, [...output, ...session, ...args], { input: text, cwd });
      const done = child.then(({ stdout, stderr, signal }) => {
        if (signal) return { reply: "", shown: "" };
        const lines = stdout.split("\n").filter(Boolean).map(JSON.parse);
        const result = lines.findLast(({ type }) => type === "result");
        assert.ok(result, stderr);
        const shown = lines.filter(({ type }) => type === "system").map(({ content }) => content ?? "");
        return { reply: result.result, shown: shown.join("\n") };
      });
      return Object.assign(done, { pid: child.pid });
    }
    return { id, say, compact: () => say("/compact") };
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
    resume: (to, message) => call("SendMessage", { to, summary: "work", message }),
    /** Agents that are not ours, among them one that inherits the conversation. */
    strangers: (prompt) =>
      ["general-purpose", "fork"].map((subagent_type) => call("Agent", { subagent_type, description: "work", prompt })),
  },

  /** A dispatch or resume with other words in it. */
  reword: ({ name, input }, words) => call(name, { ...input, [name === "Agent" ? "prompt" : "message"]: words }),
};
