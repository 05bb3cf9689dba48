import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { sessionIds } from "../../src/store/project.ts";
import { OLD, pluginFolder } from "../support/plugin-folder.js";
import { converse, driving, makeProject, put } from "./conversation.js";

function project() {
  const root = makeProject();
  for (const [path, content] of Object.entries(pluginFolder())) put(join(root, path), content);
  return root;
}

test("a host shows a folder with no journal, and its resume block and `resume` lead to one session", async () => {
  const talk = converse(project());
  const { text } = await talk.send({ kind: "command", name: "session-status", text: "" });
  assert.match(text, /Record +unchecked/);
  assert.match((await talk.command("hint Look again")).text, /has no journal.*resume --session/);
  assert.match(
    (await talk.type(text.slice(text.indexOf("SESSION:")))).text,
    /3 goals and 3 claims, none counted as verified/,
  );
  assert.match((await talk.dispatch()).prompt, /Ordenar no ayuda \(unchecked; was tagged refuted/);

  const other = converse(talk.root);
  assert.match((await other.command(`resume ${OLD}`)).text, /^Resumed /);
  assert.deepEqual(
    [sessionIds(talk.root).length, talk.state().driver.token.includes(other.host.conversation)],
    [1, true],
  );
});

test("a conversation that drives a session makes no second one from a folder", async () => {
  const talk = await driving(project());
  assert.match((await talk.command(`resume ${OLD}`)).text, /This conversation is driving/);
  assert.equal(sessionIds(talk.root).length, 1);
});
