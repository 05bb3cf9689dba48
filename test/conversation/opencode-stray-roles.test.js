import assert from "node:assert/strict";
import { test } from "node:test";
import { agentFields } from "../../src/hosts/opencode/agent-fields.ts";
import { hooks } from "../../src/hosts/opencode/plugin.ts";
import { converse } from "./conversation.js";

test("outside a session, opencode's task tool gets the user's agents but none of ours", async () => {
  const { root, host } = converse();
  const context = { directory: root, client: { session: { get: async () => ({}) } } };
  const plugin = hooks(context, { binDir: root, stateDir: host.stateDir });
  await plugin.config({ agent: { "mastery-builder": agentFields(["read", "write"]), "question-planner": {} } });
  const task = (args) => plugin["tool.execute.before"]({ tool: "task", sessionID: "s", callID: "c" }, { args });
  await assert.rejects(task({ subagent_type: "mastery-builder" }), /only in a session/);
  await assert.rejects(task({ subagent_type: "mastery-builder", task_id: "unknown" }), /only in a session/);
  await assert.doesNotReject(task({ subagent_type: "question-planner" }));
  await assert.doesNotReject(task({ subagent_type: "general" }));
});
