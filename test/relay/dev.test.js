import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { isRuntimeAction } from "../../src/protocol/action.ts";
import { perform } from "../../src/runtime/perform.ts";
import { devAgent, REQUEST, TEST_COMMAND } from "../support/dev-agent.js";
import { converse } from "./conversation.js";

test("no hook runs the runtime's commands, the relay is sent to next for them, and bug reopens the finished session", async () => {
  const talk = converse(undefined, { act: devAgent() });
  rmSync(join(talk.root, ".git"), { recursive: true });
  await talk.command(`dev ${REQUEST} --depth quick`);
  await talk.work(2);
  assert.equal((await talk.stop()).kind, "pass");
  assert.ok(talk.notices.at(-1).includes(TEST_COMMAND));
  await talk.type("go");

  while (talk.state().status === "active") {
    const [action] = talk.state().actions;
    if (isRuntimeAction(action)) {
      assert.match((await talk.stop()).text, /Run `cs-scientist next`/);
      assert.equal((await talk.tool({ kind: "shell", command: "cs-scientist next" })).kind, "run");
      assert.equal(talk.state().actions[0].state, "open");
      await perform(talk.place(), action.id);
    } else await talk.work(1);
  }
  assert.match(talk.state().outcome, /^SUCCESS:/);

  const other = converse(talk.root);
  assert.equal((await other.command("bug It doubles `NaN` twice.")).kind, "inform");
  assert.ok(other.isBound());
  assert.ok((await other.dispatch()).prompt.includes("It doubles `NaN` twice."));
});
