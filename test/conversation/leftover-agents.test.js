import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { driving } from "./conversation.js";

test("an agent that outlives a pause stays held back once the person opens the menu", async () => {
  const talk = await driving();
  const { agent } = await talk.dispatch();
  await talk.command("pause");
  await talk.idle();
  await talk.command("");
  const write = { kind: "write", paths: [join(talk.root, "README.md")] };
  assert.match((await talk.tool(write, agent)).reason, /withdrawn/);
  assert.equal((await talk.tool(write)).kind, "pass");
});
