import assert from "node:assert/strict";
import { test } from "node:test";
import { driving } from "./conversation.js";

test("an outside agent may message its own helpers, but not the agent that holds an action", async () => {
  const talk = await driving();
  const { agent } = await talk.dispatch();
  const message = (instance) => talk.tool({ kind: "resume", instance }, { instance: "other", role: null });
  assert.equal((await message(agent.instance)).kind, "deny");
  assert.equal((await message("helper")).kind, "pass");
});
