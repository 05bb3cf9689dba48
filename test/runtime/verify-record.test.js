import assert from "node:assert/strict";
import { test } from "node:test";
import { verify } from "../../src/runtime/verify/index.ts";
import { subjectsAt } from "../../src/runtime/verify/subject.ts";
import { encodeLine } from "../../src/store/journal.ts";
import { readJournal } from "../../src/store/replay.ts";
import { open } from "../support/project.js";

const problemsOf = async ({ root }) => (await verify(subjectsAt(root)[0])).problems.map(({ text }) => text).join("\n");

test("a gate that passes on a worker's result, with no critic's verdict, fails", async () => {
  const session = await open();
  await session.runTo();
  assert.equal(await problemsOf(session), "");
  const commits = readJournal(session.place).lines.map(({ commit }) => commit);
  const events = commits.flatMap((commit) => commit.events);
  const judged = events.find(({ type }) => type === "gate_judged");
  judged.action = events.find(({ action }) => action?.role === "question-planner").action.id;
  let last = null;
  const texts = commits.map(({ sum: _, ...commit }) => {
    last = encodeLine({ ...commit, prev: last?.hash ?? null });
    return `${last.text}\n`;
  });
  session.write(session.file("journal.jsonl"), texts.join(""));
  assert.match(await problemsOf(session), /GATE_1_LEARN passed at \w+ on the word of question-planner/);
});

test("a session that has lost both its journal and its state is not passed over", async () => {
  const session = await open();
  for (const name of ["journal.jsonl", "session_state.json"]) session.remove(session.file(name));
  assert.match(await problemsOf(session), /journal.jsonl is missing/);
});
