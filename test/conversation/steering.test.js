import assert from "node:assert/strict";
import { test } from "node:test";
import { parseStartWords } from "../../src/hosts/conversation/option-words.ts";
import { converse, driving } from "./conversation.js";

test("--depth is an option at either end of a topic, and words anywhere else", () => {
  for (const [words, topic, depth] of [
    ["--depth quick Fix it", "Fix it", "quick"],
    ["--depth=DEEP\nFix\nit\n", "Fix\nit\n", "deep"],
    ["Fix it --depth quick", "Fix it", "quick"],
    ["--depth quick", "", "quick"],
    ["Make --depth quick the default", "Make --depth quick the default"],
    ["Document the --depth flag", "Document the --depth flag"],
  ]) {
    const parsed = parseStartWords(words);
    assert.deepEqual([parsed.topic, parsed.depth], [topic, depth], words);
  }
  for (const words of ["--depth fast Fix it", "--depth"])
    assert.throws(() => parseStartWords(words), /one of auto, quick/);
  assert.throws(() => parseStartWords("--depth quick --allow-command ls Fix it"), /you are asked about each/);
});

test("a depth given before the topic is asked for reaches the session", async () => {
  const talk = converse();
  await talk.command("learn --depth deep");
  await talk.type("How do caches expire?");
  assert.equal(talk.state().settings.depth, "deep");
});

test("a hint reaches the next worker word for word, with no model call", async () => {
  const talk = await driving();
  assert.match((await talk.command("hint")).text, /hint TEXT/);
  const hint = "Mind `$(this)`, and --session too.";
  assert.equal((await talk.command(`hint --session ${talk.place().id} ${hint}`)).kind, "show");
  await talk.work(2);
  assert.ok((await talk.dispatch()).prompt.includes(hint));
});

test("redo withdraws the agent at work and sets the loop going again, also from a pause", async () => {
  const talk = await driving();
  await talk.work(2);
  const { agent } = await talk.dispatch();
  assert.match((await talk.command("redo LUNCH")).text, /PLANNING, BUILD/);
  await talk.command("pause");
  assert.match((await talk.command("redo planning")).text, /^Resumed /);
  assert.deepEqual([talk.state().status, talk.state().actions[0].role], ["active", "question-planner"]);
  assert.equal((await talk.dispatch()).role, "question-planner");
  assert.match((await talk.tool({ kind: "read", paths: [talk.root] }, agent)).reason, /withdrawn/);
});
