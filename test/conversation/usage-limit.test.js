import assert from "node:assert/strict";
import { test } from "node:test";
import { driving } from "./conversation.js";

test("a usage limit pauses a conversation's session, says until when, and resume goes on with the same agent", async () => {
  const talk = await driving();
  const reset = new Date(Date.now() + 2 * 3600_000);
  const words = `Claude AI usage limit reached|${Math.floor(reset / 1000)}`;
  const first = await talk.dispatch();
  await talk.fail(first, words);
  await talk.idle();
  assert.ok(talk.shown.join("\n").includes(words));
  assert.match(talk.shown.at(-1), new RegExp(`usage limit.*${reset.toTimeString().slice(0, 5)}.*/cs-scientist resume`));
  assert.deepEqual([talk.state().status, talk.state().actions[0].failures], ["paused", 0]);

  await talk.command("resume");
  const again = await talk.dispatch();
  assert.equal(again.resume, first.agent.instance);
  await talk.finish(again);
  assert.equal((await talk.dispatch()).role, "cs-scientist-critic");
});
