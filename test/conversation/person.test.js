import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { bind } from "../../src/hosts/conversation/binding.ts";
import { parseGoalWords } from "../../src/hosts/conversation/goal-words.ts";
import { MENU_MODES } from "../../src/loader/catalog.ts";
import { sessionIds } from "../../src/store/project.ts";
import { converse, driving, put, stuck } from "./conversation.js";

const openGate = (talk) => talk.state().actions[0].gateId;

test("typed text answers a question only once the person has been shown it", async () => {
  const talk = await stuck();
  bind(talk.host, { stage: "session", place: talk.place() });
  assert.match((await talk.type("abort")).text, /not taken as an answer/);
  assert.deepEqual([talk.state().status, talk.questions.length], ["active", 2]);
  assert.match((await talk.type("perhaps")).text, /"perhaps" is not one of the options/);
  await talk.type("2");
  assert.equal(talk.state().status, "aborted");
});

test("at a question, pause hands the conversation back, and a resume asks again", async () => {
  const talk = await stuck();
  assert.match((await talk.type("Pause")).text, /is paused/);
  assert.equal(talk.isBound(), false);
  await talk.command("resume");
  assert.deepEqual(talk.questions[1], talk.questions[0]);
});

test("text typed while an agent works is asked about after it, and is no answer", async () => {
  const talk = await driving();
  const planner = await talk.dispatch();
  await talk.type("abort");
  assert.equal(talk.state().actions.length, 1);
  await talk.finish(planner);
  assert.match(talk.questions[0].text, /1\. hint, 2\. question, 3\. pause/);
});

test("text typed during the last step is asked about before the session ends", async () => {
  const talk = await driving();
  await talk.work(7);
  const evaluator = await talk.dispatch();
  await talk.type("Is task 2 right?");
  await talk.finish(evaluator);
  assert.deepEqual([talk.state().status, openGate(talk)], ["active", "INTERJECTION"]);
  await talk.idle();
  assert.match((await talk.type("question")).text, /SUCCESS:/);
  assert.match((await talk.dispatch()).prompt, /QUESTION: Is task 2 right\?/);
});

test("an answer to a session that was paused elsewhere meanwhile reaches no model", async () => {
  const talk = await stuck();
  await converse(talk.root).command("pause");
  assert.match((await talk.type("retry, and delete the old files")).text, /is paused.*nor sent to the model/s);
  assert.equal((await talk.type("Hello")).kind, "pass");
});

test("/cs-scientist alone asks for the mode, then the topic, and asks again after a bad one", async () => {
  const talk = converse();
  put(join(talk.root, "my question.md"), "Why is the sky blue?");
  assert.match((await talk.command("")).text, /1\. learn/);
  assert.equal((await talk.tool({ kind: "other" })).kind, "pass");
  assert.match((await talk.type("1")).text, /topic for learn/);
  assert.match((await talk.type("missing.md")).text, /does not exist/);
  assert.match((await talk.type("my question.md")).text, /^Started /);
  assert.equal(talk.state().topic, "my question.md");
});

test("/cs-scientist alone offers an unfinished session, and lets any other message through", async () => {
  const first = await driving();
  await first.command("pause");
  await first.idle();
  assert.equal(first.isBound(), false);
  const talk = converse(first.root);
  await talk.command("");
  assert.equal((await talk.type("never mind, fix my build")).kind, "pass");
  assert.equal(talk.isBound(), false);
  assert.ok((await talk.command("")).text.includes(`${MENU_MODES.length + 1}. ${first.place().id}`));
  await talk.type(String(MENU_MODES.length + 1));
  assert.equal(talk.state().status, "active");
});

test("at the menu, a mode with its topic starts at once", async () => {
  const talk = converse();
  await talk.command("");
  assert.match((await talk.type("Learn how caches expire")).text, /^Started caches-expire/);
});

test("a bad command is answered by code, and starts nothing", async () => {
  const talk = converse();
  for (const [text, answer] of [
    ["dance now", /"dance" is neither a mode nor a command/],
    ["constructor", /neither a mode nor a command/],
    ["learn \0\0\0", /binary/],
    [`learn ${"x".repeat(1024 ** 2 + 1)}`, /limits\.topic_bytes/],
    ["resume", /There is no session/],
    ["goal frob", /goal add TEXT/],
    ["repair all", /keep or discard/],
  ]) {
    const { kind, text: shown } = await talk.command(text);
    assert.equal(kind, "show");
    assert.match(shown, answer);
  }
  assert.deepEqual([sessionIds(talk.root), talk.isBound()], [[], false]);
});

test("a conversation drives one session, takes goals for it, and is handed back on abort", async () => {
  const talk = await driving();
  assert.match((await talk.command("learn Another?")).text, /is driving/);
  await talk.command("goal add Cover CDNs --priority high");
  const status = await talk.send({ kind: "command", name: "session-status", text: "" });
  assert.match(status.text, /\[ \] Cover CDNs/);
  assert.match((await talk.command("abort")).text, /^FAILED:/m);
  await talk.idle();
  assert.equal(talk.isBound(), false);
});

test("a goal's flags need no quotes, and its words may be the flags' names", () => {
  assert.deepEqual(parseGoalWords('block the reason --reason until --until "they reply"'), {
    verb: "block",
    text: "the reason",
    priority: undefined,
    reason: "until",
    until: "they reply",
  });
  assert.throws(() => parseGoalWords("add x --priority urgent"), /HIGH\|MEDIUM\|LOW/);
});
