import assert from "node:assert/strict";
import { test } from "node:test";
import { BRACKETS, mixedLesson } from "../support/mixed-lesson.js";
import { converse } from "./conversation.js";

test("a conversation ends on the whole outcome line, caveats included", async () => {
  const talk = converse((await mixedLesson()).root);
  await talk.command("resume");
  const { text } = await talk.type("next");
  await talk.idle();
  assert.ok([text, ...talk.shown].join("\n").includes(`SUCCESS:${talk.place().id} ${BRACKETS}`), text);
  assert.equal(talk.isBound(), false);
});

test("answer, next and status each print the whole outcome line", async () => {
  const session = await mixedLesson();
  for (const args of [["answer", (await session.due()).id, "next"], ["next"], ["status"]]) {
    const { stdout } = session.cli([...args, "--session", session.place.id]);
    assert.ok(stdout.includes(`SUCCESS:${session.place.id} ${BRACKETS}\n`), stdout);
  }
});
