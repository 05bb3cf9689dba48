import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { readReply } from "../../src/hosts/answering.ts";
import { devAgent, REQUEST } from "../support/dev-agent.js";
import { converse, stuck } from "./conversation.js";

test("where any text is an answer, only a plain ask or a lone pause is not one", () => {
  const state = { graph: { steps: { plain: {}, unit: { takesQuestions: true } } } };
  const kindOf = (text, step = "plain", interruption = null) =>
    readReply(state, { step, interruption, options: null }, text).kind;
  for (const text of ["ask the user first", "pause between retries", "asking?"]) assert.equal(kindOf(text), "answer");
  for (const text of ["Ask: what failed", "ask what failed?"]) assert.equal(kindOf(text), "ask");
  assert.equal(kindOf(" Pause\n"), "pause");
  assert.equal(kindOf("ask: what is precision?", "unit"), "answer");
  assert.equal(kindOf("ask: what failed?", "unit", { kind: "guidance" }), "ask");
});

test("a question for free text says how to ask about it and to pause, and stays open after both", async () => {
  const talk = await stuck();
  await talk.type("retry");
  const { id, text } = talk.questions.at(-1);
  assert.match(text, /"ask: YOUR QUESTION".*"pause"/);
  await talk.type("ask: what failed?");
  const guide = await talk.dispatch("cs-scientist-guide");
  assert.match(guide.prompt, /what failed\?/);
  await talk.fail(guide);
  await talk.idle();
  assert.match((await talk.type("pause")).text, /is paused/);
  await talk.command("resume");
  assert.equal(talk.questions.at(-1).id, id);
});

test("retry with words needs no second question", async () => {
  const talk = await stuck();
  await talk.type("1, take more care");
  assert.match((await talk.dispatch()).prompt, /take more care/);
  assert.equal(talk.questions.length, 1);
});

test("a plan is revised in one answer, and the run ends on what changed, a path and the outcome", async () => {
  const talk = converse(undefined, { act: devAgent() });
  rmSync(join(talk.root, ".git"), { recursive: true });
  await talk.command(`dev ${REQUEST} --depth quick`);
  await talk.work(2);
  assert.match((await talk.type("go but use BigInt")).text, /"go" takes no words/);
  await talk.type("revise use BigInt");
  const planner = await talk.dispatch();
  assert.match(planner.prompt, /use BigInt/);
  await talk.finish(planner);
  await talk.work(1);
  await talk.type("go");
  await talk.work(3);
  await talk.idle();
  assert.match(
    talk.shown.at(-1),
    /^Changed: .*\nRan .*passed\nThe summary lists 1 limitation\.\nThe result is in \S+summary\.md\nSUCCESS:\S+$/m,
  );
});
