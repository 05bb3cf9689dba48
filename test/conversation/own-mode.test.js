import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { findFolder } from "../../src/loader/catalog.ts";
import { recordConsent } from "../../src/loader/consent.ts";
import { readFolder } from "../../src/loader/folder.ts";
import { loadFolder } from "../../src/loader/load.ts";
import { DONE, DRAFT, MEMO, modeWith } from "../loader/own-mode.js";
import { MEMO_TEXT, memoAgent } from "../support/memo-agent.js";
import { converse, put } from "./conversation.js";

function withMode(files, folder) {
  const talk = converse(undefined, { act: memoAgent });
  for (const [path, text] of Object.entries(files))
    put(join(folder ?? join(talk.root, ".cs-scientist/modes/memo"), path), text);
  return talk;
}

async function trust({ root }, name = "memo") {
  const folder = findFolder(root, name);
  const source = readFolder(folder);
  recordConsent(folder, source);
  recordConsent(folder, source, (await loadFolder(folder, source)).graph);
}

test("the menu offers a user's mode, says how to trust it before any topic is asked for, and then runs it", async () => {
  const talk = withMode(MEMO, join(process.env.XDG_CONFIG_HOME, "cs-scientist/modes/note"));
  assert.match((await talk.command("")).text, /6\. note: not trusted yet/);
  assert.match((await talk.type("6")).text, /in a terminal: cs-scientist mode trust note/);
  assert.equal(talk.isBound(), false);

  await trust(talk, "note");
  assert.match((await talk.command("")).text, /6\. note: Write a short memo/);
  assert.match((await talk.type("note")).text, /^What is your request\?/);
  assert.match((await talk.type("The office move")).text, /^Started office-move_note_/);
  await talk.work(3);
  await talk.idle();
  const shown = new RegExp(
    `step "draft".*Leave no TODO.*critic.*${MEMO_TEXT}.*The result is in \\S+memo\\.md\\nSUCCESS:`,
    "s",
  );
  assert.match(talk.shown.join("\n"), shown);
});

test("a mode that changed after it was trusted starts nothing", async () => {
  const talk = withMode(MEMO);
  await trust(talk);
  put(join(talk.root, ".cs-scientist/modes/memo/draft.md"), "Other words");
  assert.match((await talk.command("memo --source a.md Why?")).text, /changed since you trusted it \(draft\.md\)/);
  assert.equal(talk.place().id, undefined);
});

test("a callback that throws is named, and the conversation is handed back", async () => {
  const check = 'check() { throw new Error("No luck"); }';
  const talk = withMode(modeWith(`draft: agent({ ${DRAFT}, ${check}, next: "done" }), ${DONE}`));
  await trust(talk);
  await talk.command("memo The office move");
  await talk.work(1);
  await talk.idle();
  assert.match(talk.shown.join("\n"), /memo failed at the step draft.*No luck.*mode reload/s);
  assert.deepEqual([talk.state().status, talk.isBound()], ["paused", false]);
});
