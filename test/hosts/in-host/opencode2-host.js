// opencode 2 as the shared test bodies see a host. runs.js explains the shape.
import assert from "node:assert/strict";
import { call } from "../support/model.js";
import { prepareOpencode } from "../support/opencode.js";
import { installPacked } from "../support/packed.js";
import { makeWorld, until } from "../support/world.js";

/** A server lives through a whole test, or a whole column of the conformance table. It ends with its world. */
const SERVER_PATIENCE_MS = 2 * 3600_000;
const PASSWORD = "made-up-password";

/** By the world's folder. */
const servers = new Map();

/** The world's one private server. It starts when it is first needed, and again after a kill. */
export function serverOf(world) {
  if (!servers.has(world.dir)) servers.set(world.dir, serve(world));
  return servers.get(world.dir);
}

async function serve(world) {
  const env = { OPENCODE_PASSWORD: PASSWORD };
  const server = world.run("opencode", ["serve", "--hostname", "127.0.0.1", "--port", "0"], {
    env,
    patienceMs: SERVER_PATIENCE_MS,
  });
  const [url] = await until(() => /http:\/\/127\.0\.0\.1:\d+/.exec(server.output().stdout));
  const headers = { "content-type": "application/json", authorization: `Basic ${btoa(`opencode:${PASSWORD}`)}` };
  return {
    url,
    env,
    async api(method, path, body) {
      const response = await fetch(`${url}/api${path}`, { method, headers, body: body && JSON.stringify(body) });
      const text = await response.text();
      assert.ok(response.ok, `${method} ${path}: ${response.status} ${text}`);
      return text && JSON.parse(text).data;
    },
    kill() {
      servers.delete(world.dir);
      process.kill(-server.pid, "SIGKILL");
      return server;
    },
  };
}

/** opencode's default settings allow every tool, so `mayWrite` changes nothing. An `id` reopens that conversation. */
async function converse(world, { cwd = world.project, agent, model, id: known } = {}) {
  const server = await serverOf(world);
  const id = known ?? (await server.api("POST", "/session", { location: { directory: cwd }, agent, model })).id;
  const api = (method, path, body) => server.api(method, `/session/${id}${path}`, body);
  const seen = new Set();

  /** What has appeared since the last look, less the person's own messages. */
  async function shown() {
    const waiting = (await api("GET", "/inbox")).map(({ id, type, payload }) => ({ id, type, ...payload }));
    const entries = [...(await api("GET", "/context")), ...waiting].filter(({ id }) => !seen.has(id) && seen.add(id));
    const texts = entries.flatMap(({ description, content = [] }) => [description, ...content.map(({ text }) => text)]);
    return texts.filter(Boolean).join("\n");
  }

  /** Sends a message as the terminal UI does. */
  function send(text) {
    const [, name, words] = /^\/(\S+) ?(.*)$/s.exec(text) ?? [];
    return name ? api("POST", "/command", { name, text: words }) : api("POST", "/prompt", { text });
  }

  async function idle() {
    await until(
      async () => (await api("GET", "/inbox")).length === 0 && !(id in (await server.api("GET", "/session/active"))),
      "the turn to end",
      150,
    );
    return shown();
  }

  return { id, api, send, shown, idle, say: (text) => send(text).then(idle), kill: server.kill };
}

export const opencode2Host = {
  title: "opencode 2",
  memoryFile: "AGENTS.md",

  makeWorld(t, model) {
    const world = makeWorld(t, { model, hosts: ["opencode2"] });
    const configDir = prepareOpencode(world);
    return { ...world, ...installPacked(world, { hosts: ["opencode"] }), configDir };
  },

  allowOnly(world, folders) {
    const edit = { "*": "deny", ...Object.fromEntries(folders.map((folder) => [`${folder}/*`, "allow"])) };
    prepareOpencode(world, { config: { permission: { edit, bash: { "*": "deny", "cs-scientist next*": "allow" } } } });
  },

  converse,
  isAgent: (request) => "x-opencode-parent-session-id" in request.headers,
  isHousekeeping: (request) => request.tools.length === 0,
  handoffOf: (request) => request.prompts.at(-1).trim(),

  tools: {
    shell: (command) => call("shell", { command }),
    read: (path) => call("read", { path }),
    write: (path, content) => call("write", { path, content }),
    dispatch: (agent, prompt) => call("subagent", { agent, description: "work", prompt }),
  },
};
