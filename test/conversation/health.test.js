import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { converse, driving } from "./conversation.js";

test("the menu leads through the offers and back, and then no longer lists them", async () => {
  const talk = converse();
  const { text } = await talk.command("");
  assert.match(text, /^Health check: missing AGENTS\.md/);
  assert.match((await talk.type(/(\d)\. check: /.exec(text)[1])).text, /missing +README\.md.*Type yes or no/s);
  for (const reply of ["no", "yes", "A shop"]) assert.equal((await talk.type(reply)).kind, "show");
  const menu = (await talk.type("done")).text;
  assert.match(menu, /^Wrote AGENTS\.md.*1\. learn/s);
  assert.doesNotMatch(menu + (await talk.command("")).text, /\d\. check/);
  assert.deepEqual(readdirSync(talk.root).sort(), [".git", "AGENTS.md"]);
  assert.match((await talk.type("1")).text, /topic for learn/);
});

test("a message that is no yes or no is no consent, and goes to the model", async () => {
  const talk = converse();
  await talk.command("check");
  assert.equal((await talk.tool({ kind: "other" })).kind, "pass");
  assert.equal((await talk.type("yes, and fix my build")).kind, "pass");
  assert.deepEqual([talk.isBound(), readdirSync(talk.root)], [false, [".git"]]);
  assert.match((await talk.command("check --yes")).text, /nothing after it/);
});

test("answers given in one conversation are there in the next", async () => {
  const first = converse();
  await first.command("check");
  for (const reply of ["no", "yes", "A shop"]) await first.type(reply);
  const second = converse(first.root);
  await second.command("check");
  assert.match((await second.type("no")).text, /given 1 answer/);
  for (const reply of ["yes", "Go", "done"]) await second.type(reply);
  assert.match(readFileSync(join(first.root, "AGENTS.md"), "utf8"), /A shop\n\nLanguages and frameworks: Go/);
  assert.equal(second.isBound(), false);
});

test("the first start in a project says what it lacks, and the next does not", async () => {
  const talk = converse();
  assert.match((await talk.command("learn Why?")).text, /Health check: missing .*\/cs-scientist check/);
  assert.doesNotMatch((await converse(talk.root).command("learn How?")).text, /Health/);
});

test("a session starts at once, and a check leaves its guard in place", async () => {
  const talk = await driving();
  assert.match((await talk.command("check")).text, /missing +README\.md.*\/cs-scientist pause/s);
  assert.equal((await talk.tool({ kind: "other" })).kind, "deny");
});

test("the menu says what each mode is for, and gives the health check once", async () => {
  const talk = converse();
  assert.match((await talk.command("")).text, /^Health check: .*1\. learn: turn a question into a study pack/s);
  assert.match((await talk.command("")).text, /^What should cs-scientist do/);
});
