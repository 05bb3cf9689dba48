import assert from "node:assert/strict";
import { test } from "node:test";
import { lesson } from "./teach-session.js";

test("a lesson runs to mastery", async () => {
  const session = await lesson();
  await session.study();
  assert.equal(session.state().outcome, `SUCCESS:${session.place.id} (mastered)`);
  assert.equal(session.asked.length, 12);
});
