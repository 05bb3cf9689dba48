import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { Registry } from "../../src/hosts/opencode/registry.ts";
import { beforeTool } from "../../src/hosts/opencode/tools.ts";
import { converse, driving } from "./conversation.js";

test("an agent that outlives a pause stays held back once the person opens the menu", async () => {
  const talk = await driving();
  const { agent } = await talk.dispatch();
  await talk.command("pause");
  await talk.command("");
  const write = { kind: "write", paths: [join(talk.root, "README.md")] };
  assert.match((await talk.tool(write, agent)).reason, /withdrawn/);
  assert.equal((await talk.tool(write)).kind, "pass");
});

test("in opencode, our agent writes nothing after its conversation is handed back", async () => {
  const { root, host } = converse();
  const registry = new Registry({ directory: root, client: { session: { get: async () => ({}) } } }, host.stateDir);
  const { conversation } = await registry.locate("parent");
  registry.adopt({ conversation, order: { role: "mastery-builder" } }, "child");
  const write = (sessionID) => beforeTool(registry, { tool: "write", sessionID, callID: "c" }, { filePath: "a.md" });
  await assert.rejects(write("child"), /withdrawn/);
  await assert.doesNotReject(write("parent"));
});
