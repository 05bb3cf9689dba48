import assert from "node:assert/strict";
import { test } from "node:test";
import { CODE_FILE } from "../support/dev-agent.js";
import { devSession } from "./dev-session.js";

test("a test command in watch mode goes back to the planner, and is never run", async () => {
  const session = await devSession({
    files: { "package.json": JSON.stringify({ scripts: { test: "node --test --watch" } }) },
    command: "npm test",
  });
  await assert.rejects(session.go(), /Refused at brief: .*`node --test --watch` is in watch mode/);
  assert.match(session.prompts[0].text, /- node:test: `node --test --test-reporter=tap`/);
});

test("a worker is shown the failure and not the passes", async () => {
  const session = await devSession({
    files: { "test/old.test.mjs": 'import test from "node:test";\ntest("an old pass", () => {});\n' },
    edits: { code: (work) => (work.files[CODE_FILE] = "export const double = () => 41;\n") },
  });
  await session.go("iterate");
  assert.match(session.failure(), /not ok .*41/s);
  assert.doesNotMatch(session.failure(), /an old pass/);
});
