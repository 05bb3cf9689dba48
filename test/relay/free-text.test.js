import assert from "node:assert/strict";
import { test } from "node:test";
import { keepNotation } from "../../src/hosts/claude/markdown.ts";
import { outputOf } from "../../src/hosts/claude/output.ts";
import { stuck } from "./conversation.js";

async function asking() {
  const talk = await stuck({ displayLimit: 10 });
  talk.host.speaks = true;
  assert.equal((await talk.send({ kind: "speaking" })).kind, "pass", "a choice is not drawn as Markdown");
  await talk.type("retry");
  await talk.type("retry");
  return talk;
}

test("a free-text question is drawn once, though the turn's end is reported first", async () => {
  const talk = await asking();
  const stop = talk.stop([], "…");
  const decision = await talk.send({ kind: "speaking" });
  const { displayContent } = outputOf("MessageDisplay", talk.host, { decision, notices: [] }, "…").hookSpecificOutput;
  assert.match(displayContent, /^\w.*Type your answer\.$/s);
  assert.equal((await stop).kind, "pass");
  assert.equal((await talk.send({ kind: "speaking" })).kind, "pass");
  assert.equal((await talk.stop([], "…")).kind, "pass");
  assert.match((await talk.type("one\n\ntwo")).text, /has taken this answer/);
});

test("a question that was not drawn still has to reach the person", async () => {
  assert.match((await (await asking()).stop([], "")).text, /word for word/);
});

test("a formula's signs are escaped from Markdown, and emphasis and code are not", () => {
  assert.equal(keepNotation("2*3*(a)**2, \\(x\\), __init__"), "2\\*3\\*(a)\\*\\*2, \\\\(x\\\\), \\_\\_init\\_\\_");
  const kept = "**Bold** and *light*, `2*3*4`\n\n    a*b*c\n\n```\na*b\n```\n* item";
  assert.equal(keepNotation(kept), kept);
});
