// opencode 1's plugin over the real runtime, for what needs no real opencode or cannot be timed in one.
import assert from "node:assert/strict";
import { resolve } from "node:path";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { agentFields } from "../../src/hosts/opencode/agent-fields.ts";
import { configure, readRules } from "../../src/hosts/opencode/config.ts";
import { callOf } from "../../src/hosts/opencode/events.ts";
import { hooks } from "../../src/hosts/opencode/plugin.ts";
import { pluginFile } from "../../src/hosts/opencode/plugin-file.ts";
import { commandWords } from "../../src/hosts/opencode/run-quotes.ts";
import { withoutBarredLines } from "../../src/hosts/opencode/searches.ts";
import { userStateDir } from "../../src/store/user-state.ts";
import { makeProject } from "./conversation.js";

/** `sessions` are those that opencode knows besides the conversation, by id. */
async function converse({ abort = async () => ({}), sessions = {} } = {}) {
  const messages = [];
  const add = (role, parts, finish) =>
    messages.push({ info: { id: messages.length, role, sessionID: "chat", finish }, parts });
  const session = {
    get: async ({ path }) => ({ data: sessions[path.id] ?? { title: "Chat" } }),
    prompt: async ({ body: { parts } }) => add("user", parts) && { data: { parts } },
    messages: async () => ({}),
    abort,
  };
  const client = { session, _client: { patch: async () => ({}) } };
  const plugin = hooks({ directory: makeProject(), client }, { binDir: "", stateDir: userStateDir() });
  await plugin.config({ agent: { "mastery-builder": agentFields(["read", "write"]), "question-planner": {} } });
  return {
    async type(text) {
      const parts = [{ type: "text", text }];
      add("user", parts);
      await plugin["chat.message"]({ sessionID: "chat" }, { message: { model: {} }, parts });
    },
    reply: (finish) => add("assistant", [{ type: "text", text: "Words." }], finish),
    reachTheModel: () => plugin["experimental.chat.messages.transform"]({}, { messages }),
    use: (sessionID, tool, args) => plugin["tool.execute.before"]({ tool, sessionID }, { args }),
  };
}

test("in opencode a message waits until the turn of a withheld one has been ended", async () => {
  const order = [];
  let land;
  const abort = () => new Promise((resolve) => (land = resolve));
  const { type, reachTheModel } = await converse({ abort });
  await type("+ask Why?");
  const held = reachTheModel();
  const next = type("Hello").then(() => order.push("message"));
  while (!land) await setImmediate();
  await setImmediate();
  order.push("abort");
  land({});
  await Promise.all([held, next]);
  assert.deepEqual(order, ["abort", "message"]);
});

test("in opencode a withheld message lets the model finish the one before it, and costs no further request", async (t) => {
  const abort = t.mock.fn(async () => ({}));
  const { type, reply, reachTheModel } = await converse({ abort });
  await type("Hello");
  await type("+ask Why?");
  await reachTheModel();
  reply("tool-calls");
  await reachTheModel();
  assert.equal(abort.mock.callCount(), 0);
  reply("stop");
  await type("+ask How?");
  await reachTheModel();
  assert.equal(abort.mock.callCount(), 1);
});

test("outside a session, opencode's task tool gets the user's agents but none of ours", async () => {
  const { use } = await converse();
  const task = (args) => use("chat", "task", args);
  await assert.rejects(task({ subagent_type: "mastery-builder" }), /only in a session/);
  await assert.rejects(task({ subagent_type: "mastery-builder", task_id: "unknown" }), /only in a session/);
  await assert.doesNotReject(task({ subagent_type: "question-planner" }));
  await assert.doesNotReject(task({ subagent_type: "general" }));
});

test("an agent of ours that an earlier opencode left behind gets no tool, while the user's own does", async () => {
  const child = (agent) => ({ parentID: "chat", agent });
  const { use } = await converse({ sessions: { ours: child("mastery-builder"), theirs: child("general") } });
  await assert.rejects(use("ours", "write", { filePath: "README.md" }), /withdrawn/);
  await assert.doesNotReject(use("theirs", "write", { filePath: "README.md" }));
});

test("the quotes that opencode run puts around its one argument come off, and the person's own stay", () => {
  assert.equal(commandWords("lesson-plan", '"use \\"BigInt\\""', ["run", 'use "BigInt"']), 'use "BigInt"');
  assert.equal(commandWords("lesson-plan", '"a quote"', []), '"a quote"');
  assert.equal(commandWords("cs-scientist", '"dev Do this"\nThe spec', ["serve"]), "dev Do this\nThe spec");
  const several = 'teach --source "my notes.md" Caches';
  assert.equal(commandWords("cs-scientist", several, ["run", "teach", "--source", "my notes.md", "Caches"]), several);
});

test("a search shows no line of a file that the user's rules bar or ask about", () => {
  const files = [".env", "app/.env.local", ".env.example", "keys/a b.pem", "notes.md", "main.js"];
  const found = `Found 12 matches\n${files.map((file) => `/p/${file}:\n  Line 1: a:\n\n  Line 2: in ${file}\n`).join("\n")}`;
  function shown(read, permission) {
    const builder = agentFields(["read"]);
    configure({ permission: { read }, agent: { "mastery-builder": builder } });
    const left = withoutBarredLines(found, readRules(builder.permission, { permission }), (path) => path.slice(3));
    return files.filter((file) => left.includes(`in ${file}\n`));
  }
  const denied = [{ permission: "*", pattern: "notes.md", action: "deny" }];
  assert.deepEqual(shown({ "keys/*": "deny" }, denied), [".env.example", "main.js"]);
  assert.deepEqual(shown("ask"), files.slice(2));
  assert.deepEqual(shown("allow"), files);
  assert.deepEqual(shown("deny"), []);
});

test("a path in a patch runs to the line feed, whatever other line ends it holds", () => {
  for (const end of ["\r", "\u2028", "\u2029"]) {
    const patchText = `*** Add File: own.md${end}/../other.md\n+text`;
    assert.deepEqual(callOf("apply_patch", { patchText }, undefined, (path) => resolve("/project", path)).paths, [
      resolve("/project/other.md"),
    ]);
  }
});

test("a patch in opencode writes every file that it adds, changes, moves or deletes", () => {
  const patchText =
    "*** Begin Patch\r\n*** Add File: a b.md\r\n+x\n*** Update File: c\n*** Move to: /d\n*** Delete File:e\n";
  assert.deepEqual(
    callOf("apply_patch", { patchText }, undefined, (path) => resolve("/p", path)),
    {
      kind: "write",
      paths: ["/p/a b.md", "/p/c", "/d", "/p/e"],
    },
  );
});

test("a role in opencode keeps the user's rules for reading", () => {
  const builder = agentFields(["read", "write"]);
  const permission = { read: { "keys/*": "deny" }, grep: "ask", edit: "ask" };
  configure({ permission, agent: { "mastery-builder": builder } });
  const { read, grep, edit, "*": rest } = builder.permission;
  assert.deepEqual([read["keys/*"], read["*.env"], grep, edit, rest], ["deny", "ask", "ask", "allow", "deny"]);
});

test("opencode's plugin file holds a Windows path as text", () => {
  const text = pluginFile({ copy: "C:\\Users\\O'Neil é\\cs", stateDir: "C:\\state", platform: "win32" });
  assert.equal(JSON.parse(/const programs = (.*);/.exec(text)[1])[0], "C:\\Users\\O'Neil é\\cs\\dist\\opencode.cjs");
});
