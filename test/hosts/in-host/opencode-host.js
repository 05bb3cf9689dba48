// opencode 1 as the shared test bodies see a host. runs.js explains the shape.
import assert from "node:assert/strict";
import { call } from "../support/model.js";
import { prepareOpencode } from "../support/opencode.js";
import { installPacked } from "../support/packed.js";
import { makeWorld, until } from "../support/world.js";

/** A server lives through a whole test, or a whole column of the conformance table. It ends with its world. */
const SERVER_PATIENCE_MS = 2 * 3600_000;

/** One for each world, since a start costs seconds. */
const servers = new Map();

async function startServer(world) {
  const args = ["serve", "--hostname", "127.0.0.1", "--port", "0"];
  const server = world.run("opencode", args, { patienceMs: SERVER_PATIENCE_MS });
  const [url] = await until(() => /http:\/\/127\.0\.0\.1:\d+/.exec(server.output().stdout));
  async function kill() {
    servers.delete(world.dir);
    process.kill(-server.pid, "SIGKILL");
    await server;
  }
  return { url, kill };
}

/** Beyond the shape: `id`; `api(method, path, body)`, the server's routes; `shown()`; and `more` for a message's body. */
async function converse(world, { cwd = world.project } = {}) {
  if (!servers.has(world.dir)) servers.set(world.dir, startServer(world));
  const { url, kill } = await servers.get(world.dir);
  async function api(method, path, body) {
    const headers = { "content-type": "application/json" };
    const address = `${url}${path}?directory=${encodeURIComponent(cwd)}`;
    const response = await fetch(address, { method, headers, body: JSON.stringify(body) });
    if (!response.ok) assert.fail(await response.text());
    return response.json();
  }
  const { id } = await api("POST", "/session", {});

  /** What the terminal UI draws, less what the person typed. */
  async function shown() {
    const messages = await api("GET", `/session/${id}/message`);
    return messages
      .flatMap(({ info, parts }) => parts.filter((part) => info.role === "assistant" || isBoard(part)))
      .filter(({ type, synthetic, text }) => type === "text" && !synthetic && text)
      .map(({ text }) => text)
      .join("\n");
  }

  async function say(text, more = {}) {
    const before = (await shown()).length;
    const [, command, words] = /^\/(\S+) ?(.*)$/s.exec(text) ?? [];
    await (command
      ? api("POST", `/session/${id}/command`, { command, arguments: words, ...more })
      : api("POST", `/session/${id}/message`, { parts: [{ type: "text", text }], ...more }));
    return (await shown()).slice(before).trim();
  }
  return { id, api, say, shown, kill };
}

const isBoard = ({ metadata }) => metadata?.["cs-scientist-board"];

export const opencodeHost = {
  title: "opencode 1",
  memoryFile: "AGENTS.md",

  makeWorld(t, model) {
    const world = makeWorld(t, { model, hosts: ["opencode"] });
    const configDir = prepareOpencode(world);
    return { ...world, ...installPacked(world, { hosts: ["opencode"] }), configDir };
  },

  allowOnly(world, folders) {
    const edit = { "*": "deny", ...Object.fromEntries(folders.map((folder) => [`${folder}/*`, "allow"])) };
    // With every command denied, opencode would not offer the tool at all.
    prepareOpencode(world, { config: { permission: { edit, bash: { "*": "deny", pwd: "allow" } } } });
  },

  /** opencode's default settings allow every tool, so `mayWrite` changes nothing. */
  converse,

  isAgent: (request) => "x-parent-session-id" in request.headers,
  isHousekeeping: (request) => request.tools.length === 0,
  handoffOf: (request) => request.prompts.at(-1).trim(),

  tools: {
    shell: (command) => call("bash", { command, description: "work" }),
    read: (filePath) => call("read", { filePath }),
    write: (filePath, content) => call("write", { filePath, content }),
    dispatch: (subagent_type, prompt) => call("task", { description: "work", subagent_type, prompt }),
  },
};
