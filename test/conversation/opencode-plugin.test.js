// The plugin's hooks over the real runtime, for what a real opencode would take minutes to show.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { hooks } from "../../src/hosts/opencode/plugin.ts";
import { peek } from "../../src/store/load.ts";
import { sessionIds } from "../../src/store/project.ts";
import { userStateDir } from "../../src/store/user-state.ts";
import { makeProject } from "./conversation.js";

test("in opencode a role gets its own model, and is ended when it passes the time limit", async (t) => {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const root = makeProject({ limits: { agent_seconds: 60 }, models: { "question-planner": "vendor/big/model" } });
  const aborted = [];
  const session = {
    get: async () => ({ data: {} }),
    prompt: async () => ({}),
    abort: async ({ path }) => aborted.push(path.id),
  };
  const plugin = hooks({ directory: root, client: { session } }, { binDir: "", stateDir: userStateDir() });
  const command = { sessionID: "top", command: "cs-scientist", arguments: "learn Why is the sky blue?" };
  await plugin["command.execute.before"](command, { parts: [] });
  const args = { subagent_type: "question-planner", prompt: "a1" };
  await plugin["tool.execute.before"]({ tool: "task", sessionID: "top", callID: "call" }, { args });
  const first = { message: {}, parts: [{ type: "text", text: args.prompt }] };
  await plugin["chat.message"]({ sessionID: "child" }, first);
  assert.deepEqual(first.message.model, { providerID: "vendor", modelID: "big/model" });

  t.mock.timers.tick(59_999);
  assert.deepEqual(aborted, []);
  t.mock.timers.tick(1);
  assert.deepEqual(aborted, ["child"]);
  const part = { sessionID: "top", callID: "call", state: { status: "error" } };
  await plugin.event({ event: { type: "message.part.updated", properties: { part } } });
  assert.equal(peek({ root, id: sessionIds(root)[0] }).actions[0].state, "open");
});

function converse(abort) {
  const session = { get: async () => ({ data: {} }), prompt: async () => ({}), abort };
  const plugin = hooks({ directory: makeProject(), client: { session } }, { binDir: "", stateDir: userStateDir() });
  const messages = [{ info: { role: "user", sessionID: "chat" }, parts: [] }];
  return {
    type: (text) => plugin["chat.message"]({ sessionID: "chat" }, { message: {}, parts: [{ type: "text", text }] }),
    reachTheModel: () => plugin["experimental.chat.messages.transform"]({}, { messages }),
  };
}

test("in opencode a message waits until the turn of a withheld one has been ended", async () => {
  const order = [];
  let land;
  const { type, reachTheModel } = converse(() => new Promise((resolve) => (land = resolve)));
  await type("+ask Why?");
  const skip = reachTheModel();
  const next = type("Hello").then(() => order.push("message"));
  await setImmediate();
  order.push("abort");
  land({});
  await Promise.all([skip, next]);
  assert.deepEqual(order, ["abort", "message"]);
});

test("in opencode a withheld message does not end the turn that the one before it is about to start", async (t) => {
  const abort = t.mock.fn(async () => ({}));
  const { type, reachTheModel } = converse(abort);
  await type("Hello");
  await type("+ask Why?");
  await reachTheModel();
  assert.equal(abort.mock.callCount(), 0);
});
