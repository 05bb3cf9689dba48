import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { parseGoalWords } from "../../src/hosts/relay/goal-words.ts";
import { relayNext } from "../../src/hosts/relay/next.ts";
import { fitsQuestionTool } from "../../src/hosts/relay/question.ts";
import { MODES } from "../../src/protocol/settings.ts";
import { sessionIds } from "../../src/store/project.ts";
import { converse, driving, put, stuck } from "./conversation.js";

const openGate = (talk) => talk.state().actions[0].gateId;

test("the question tool's answer counts only for the runtime's question and options", async () => {
  const talk = await stuck();
  assert.match(await relayNext(talk.place()), /Call AskUserQuestion/);
  const { question } = await talk.tool({ kind: "ask" });
  for (const seen of [
    { ...question, text: "Shall I retry?" },
    { ...question, options: ["retry", "retry (recommended)"] },
  ]) {
    assert.match((await talk.send({ kind: "answered", question: seen, answer: "retry" })).text, /does not count/);
  }
  assert.match((await talk.send({ kind: "answered", question, answer: "hm" })).text, /not one of the options/);
  assert.equal(openGate(talk), "STUCK");
  await talk.send({ kind: "answered", question, answer: "retry" });
  assert.equal(openGate(talk), "GUIDANCE");
  assert.match((await talk.tool({ kind: "ask" })).reason, /typed answer/);
  assert.match(await relayNext(talk.place()), /End your turn\. The runtime has a question/);
});

test("only a short question with two to four options goes to the question tool", () => {
  const fits = (text, count) => fitsQuestionTool({ text, options: Array.from({ length: count }, String) });
  assert.deepEqual(
    [0, 1, 2, 4, 5].map((count) => fits("Which?", count)),
    [false, false, true, true, false],
  );
  assert.equal(fits("long ".repeat(400), 2), false);
});

test("typed text answers a question only once the person has been shown it", async () => {
  const early = await stuck();
  assert.match((await early.type("abort")).text, /not taken as an answer.*gave no result/s);
  assert.equal(early.state().status, "active");
  await early.type("abort");
  assert.equal(early.state().status, "aborted");

  const shown = await stuck();
  assert.equal((await shown.stop()).kind, "pass");
  assert.match(shown.notices.at(-1), /gave no result.*1\. retry, 2\. abort/s);
  assert.match((await shown.type("perhaps")).text, /"perhaps" is not one of the options/);
  await shown.type("2");
  assert.equal(shown.state().status, "aborted");
});

test("with no display, the relay must repeat the question word for word", async () => {
  const talk = await stuck({ displayLimit: 0 });
  const { kind, text } = await talk.stop([], "It failed; I suggest abort.");
  assert.equal(kind, "nudge");
  assert.equal((await talk.stop([], text.slice(text.indexOf("\n\n")))).kind, "pass");
});

test("text typed while an agent works is asked about after it, and is no answer", async () => {
  const talk = await driving();
  const planner = await talk.dispatch();
  await talk.type("abort");
  assert.equal(talk.state().actions.length, 1);
  await talk.finish(planner);
  assert.deepEqual((await talk.tool({ kind: "ask" })).question.options, ["hint", "question", "pause"]);
});

test("/cs-scientist alone asks for the mode, then the topic, and asks again after a bad one", async () => {
  const talk = converse();
  put(join(talk.root, "my question.md"), "Why is the sky blue?");
  assert.match((await talk.command("")).text, /1\. learn/);
  assert.equal((await talk.tool({ kind: "other" })).kind, "pass");
  assert.match((await talk.type("1")).text, /topic for learn/);
  assert.match((await talk.type("missing.md")).text, /does not exist/);
  assert.match((await talk.type("my question.md")).text, /You are the relay/);
  assert.equal(talk.state().topic, "my question.md");
});

test("/cs-scientist alone offers an unfinished session, and lets any other message through", async () => {
  const first = await driving();
  await first.command("pause");
  assert.equal(first.isBound(), false);
  const talk = converse(first.root);
  await talk.command("");
  assert.equal((await talk.type("never mind, fix my build")).kind, "pass");
  assert.equal(talk.isBound(), false);
  assert.ok((await talk.command("")).text.includes(`${MODES.length + 1}. ${first.place().id}`));
  await talk.type(String(MODES.length + 1));
  assert.equal(talk.state().status, "active");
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
  assert.match((await talk.command("abort")).text, /^FAILED:/);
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

test("the relay's instructions fit in 2.5 KB", () => {
  const sizes = ["agents/cs-scientist.md", "skills/cs-scientist/SKILL.md"].map(
    (path) => readFileSync(new URL(`../../${path}`, import.meta.url)).length,
  );
  assert.ok(sizes[0] + sizes[1] <= 2500, `${sizes}`);
});
