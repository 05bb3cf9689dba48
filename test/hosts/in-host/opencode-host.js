// opencode as the shared test bodies see a host. claude-host.js explains the shape.
import assert from "node:assert/strict";
import { call } from "../support/model.js";
import { OPENCODE_MODEL, prepareOpencode, runOpencode } from "../support/opencode.js";
import { installPacked } from "../support/packed.js";
import { makeWorld, until } from "../support/world.js";

/** A server lives through a whole test, so the patience for one run would end it half way on a busy machine. */
const SERVER_PATIENCE_MS = 600_000;

const task = (input) => call("task", { description: "work", ...input });

export async function serve(world, cwd) {
  const server = world.run("opencode", ["serve", "--hostname", "127.0.0.1", "--port", "0"], {
    cwd,
    patienceMs: SERVER_PATIENCE_MS,
  });
  const [url] = await until(() => /http:\/\/127\.0\.0\.1:\d+/.exec(server.output().stdout));
  return {
    get: async (path) => (await fetch(url + path)).json(),
    async post(path, body) {
      const headers = { "content-type": "application/json" };
      const response = await fetch(url + path, { method: "POST", headers, body: JSON.stringify(body) });
      if (!response.ok) assert.fail(await response.text());
      return response.json();
    },
    close() {
      process.kill(-server.pid, "SIGKILL");
      return server;
    },
  };
}

/** A conversation of many turns, for the price of one start. `say` gives the last reply. */
export async function converseWithServer(world) {
  const { post, close } = await serve(world);
  const { id } = await post("/session", { title: "Test" });
  async function say(text) {
    const [, command, words] = /^\/(\S+) ?(.*)$/s.exec(text) ?? [];
    const { parts } = await (command
      ? post(`/session/${id}/command`, { command, arguments: words })
      : post(`/session/${id}/message`, { parts: [{ type: "text", text }] }));
    return { reply: parts.findLast(({ type }) => type === "text")?.text ?? "" };
  }
  return { say, close };
}

export const opencodeHost = {
  memoryFile: "AGENTS.md",

  makeWorld(t, model) {
    const world = makeWorld(t, { model, hosts: ["opencode"] });
    const configDir = prepareOpencode(world);
    return { ...world, ...installPacked(world, { hosts: ["opencode"] }), configDir };
  },

  allowOnly(world, folders) {
    const edit = { "*": "deny", ...Object.fromEntries(folders.map((folder) => [`${folder}/*`, "allow"])) };
    prepareOpencode(world, { config: { permission: { edit, bash: { "*": "deny", "cs-scientist next*": "allow" } } } });
  },

  /** opencode's default settings allow every tool, so `mayWrite` changes nothing. */
  converse(world, { cwd } = {}) {
    let id;
    function say(typed) {
      const [, command, text = typed] = /^\/(\S+) ?(.*)$/s.exec(typed) ?? [];
      const args = [...(id ? ["--session", id] : []), ...(command ? ["--command", command] : [])];
      const child = runOpencode(world, text, { args, cwd });
      const done = child.then(({ events, session, stderr, text }) => {
        id ??= session;
        assert.doesNotMatch(stderr, /Falling back|auto-rejecting/);
        const texts = events.filter(({ type }) => type === "text").map(({ part }) => part.text);
        return { reply: text ?? "", shown: texts.join("\n") };
      });
      return Object.assign(done, { pid: child.pid });
    }

    /** `opencode run` cannot compact. */
    async function compact() {
      const { post, close } = await serve(world, cwd);
      const [providerID, modelID] = OPENCODE_MODEL.split("/");
      assert.equal(await post(`/session/${id}/summarize`, { providerID, modelID }), true);
      await close();
    }
    return { say, compact };
  },

  isAgent: (request) => "x-parent-session-id" in request.headers,
  isHousekeeping: (request) => request.tools.length === 0,
  handoffOf: (request) => request.prompts.at(-1).trim(),

  tools: {
    shell: (command) => call("bash", { command, description: "work" }),
    read: (filePath) => call("read", { filePath }),
    write: (filePath, content) => call("write", { filePath, content }),
    dispatch: (subagent_type, prompt) => task({ subagent_type, prompt }),
    resume: (task_id, prompt) => task({ subagent_type: "cs-scientist-critic", task_id, prompt }),
    strangers: (prompt) => ["general", "build"].map((subagent_type) => task({ subagent_type, prompt })),
  },

  reword: ({ input }, prompt) => task({ ...input, prompt }),
};
