import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { devAgent, REQUEST, TEST_COMMAND } from "../support/dev-agent.js";
import { converse } from "./conversation.js";

test("the loop runs the approved commands itself, and bug reopens the finished session", async () => {
  const talk = converse(undefined, { act: devAgent() });
  rmSync(join(talk.root, ".git"), { recursive: true });
  await talk.command(`dev ${REQUEST} --depth quick`);
  await talk.work(2);
  assert.ok(talk.questions[0].text.includes(TEST_COMMAND));
  assert.doesNotMatch(talk.questions[0].text, /sandbox/);
  await talk.type("go");
  await talk.work(3);
  await talk.idle();
  assert.match(talk.state().outcome, /^SUCCESS:/);

  const other = converse(talk.root);
  assert.match((await other.command("bug It doubles `NaN` twice.")).text, /^Reopened /);
  assert.ok(other.isBound());
  assert.ok((await other.dispatch()).prompt.includes("It doubles `NaN` twice."));
});

test("under a host's sandbox, the question that approves a command says that it runs outside", async () => {
  const talk = converse(undefined, { act: devAgent(), sandboxed: true });
  rmSync(join(talk.root, ".git"), { recursive: true });
  await talk.command(`dev ${REQUEST} --depth quick`);
  await talk.work(2);
  assert.match(talk.questions[0].text, /outside your host's sandbox/);
});
