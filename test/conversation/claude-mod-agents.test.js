import assert from "node:assert/strict";
import { test } from "node:test";
import { callAgent, noteWaiting, runOf, watchTool } from "../../src/hosts/claude/mod/agents.ts";

test("an agent is waiting while it has a tool in use and a prompt is open, whichever came first", async () => {
  const never = new Promise(() => {});
  const $ = { agent: { spawn: async ({ description }) => ({ agentId: description }) } };
  const told = [];
  for (const label of ["first", "second"]) {
    const tell = async ({ kind, waiting }) => kind === "waiting" && told.push(`${label} ${waiting}`);
    void callAgent($, { role: "critic", prompt: "", label, model: null, resume: null }, tell, never);
  }
  const [first, second] = [await runOf("first"), await runOf("second")];

  void watchTool(first, { tool: "WebFetch" }, () => never);
  assert.deepEqual(told, []);
  noteWaiting(true);
  await watchTool(second, { tool: "WebFetch" }, async () => ({}));
  noteWaiting(false);
  assert.deepEqual(told, ["first true", "second true", "second false", "first false"]);
});
