import assert from "node:assert/strict";
import { test } from "node:test";
import { stateAfter } from "../../src/engine/evolve.ts";
import { emptyState } from "../../src/engine/state.ts";
import { applyCommit } from "../support/apply-commit.js";
import { open } from "../support/project.js";

test("a whole journal folds to the state that its commits give one by one", async () => {
  const session = await open();
  await session.step((work) => Object.assign(work, { instance: "__proto__" }));
  await session.runTo("task02.build");
  const commits = session.lines(session.file("journal.jsonl"));
  const state = stateAfter(commits);
  assert.deepEqual(state, commits.reduce(applyCommit, emptyState()));
  const assigned = commits.flatMap(({ events }) => events).filter(({ type }) => type === "instance_assigned");
  assert.equal(assigned.length, 4);
  assert.deepEqual(
    state.instances,
    assigned.map(({ instance, scope }) => ({ id: instance, scope })),
  );
  assert.deepEqual(commits, session.lines(session.file("journal.jsonl")));
});
