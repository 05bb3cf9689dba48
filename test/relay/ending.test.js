import assert from "node:assert/strict";
import { test } from "node:test";
import { relayNext } from "../../src/hosts/relay/next.ts";
import { BRACKETS, mixedLesson } from "../support/mixed-lesson.js";
import { converse } from "./conversation.js";

async function ended(options) {
  const talk = converse((await mixedLesson()).root, options);
  await talk.command("resume");
  await talk.type("shows the question");
  await talk.type("next");
  const [, told] = /with these words:\n\n(.*)/s.exec(await relayNext(talk.place()));
  return { talk, told: told.trim(), outcome: talk.state().outcome };
}

test("code shows the whole outcome unless the relay closed with it, in a form that is drawn as it stands", async () => {
  const { talk, told, outcome } = await ended();
  assert.ok(outcome.endsWith(BRACKETS), outcome);
  const added = async (lastMessage) => {
    talk.notices.length = 0;
    await talk.send({ kind: "stop", working: [], lastMessage, rehearsal: true });
    return talk.notices;
  };
  const bare = told.split("\n").slice(1, -1).join("\n");
  for (const message of ["", "SUCCESS! All mastered.", bare, `<!--\n${told}`, `${told}\nNever mind the brackets.`])
    assert.deepEqual(await added(message), [told], message);
  assert.deepEqual(await added(`Well done.\n\n${told}\n`), []);
  await talk.stop([], "All mastered.");
  assert.deepEqual(talk.notices, [bare]);
  assert.equal(talk.isBound(), false);
});

test("where no notice can hold the outcome, it is added to the relay's message", async () => {
  for (const displayLimit of [0, 60]) {
    const { talk, told } = await ended({ displayLimit });
    assert.deepEqual(await talk.send({ kind: "speaking", text: "All mastered." }), { kind: "show", text: told });
    assert.equal((await talk.send({ kind: "speaking", text: told })).kind, "pass");
  }
});

test("answer, next and status each print the whole outcome line", async () => {
  const session = await mixedLesson();
  for (const args of [["answer", (await session.due()).id, "next"], ["next"], ["status"]]) {
    const { stdout } = session.cli([...args, "--session", session.place.id]);
    assert.ok(stdout.includes(`SUCCESS:${session.place.id} ${BRACKETS}\n`), stdout);
  }
});
