// The plugin's hooks over the real runtime, for what a real opencode would take minutes to show.
import assert from "node:assert/strict";
import { test } from "node:test";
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
