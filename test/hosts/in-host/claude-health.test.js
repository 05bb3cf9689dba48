import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { claudeHost } from "./claude-host.js";
import { setStage } from "./stage.js";

test("in Claude Code, the health check asks and writes with no model call", async (t) => {
  const { world, model, isBound } = await setStage(t, claudeHost);
  const { say } = claudeHost.converse(world);
  for (const [typed, expected] of [
    ["/cs-scientist check", /missing +README\.md.*Type yes or no/s],
    ["yes", /\.gitignore now has.*eight questions/s],
    ["yes", /Question 1 of 8/],
    ["A café's $(till)\nin two lines", /Question 2 of 8/],
    ["done", /Wrote AGENTS\.md/],
  ]) {
    assert.match(await say(typed), expected);
  }
  const read = (name) => readFileSync(join(world.project, name), "utf8");
  assert.equal(read("AGENTS.md"), "# Instructions for agents\n\n## Project\n\nA café's $(till)\nin two lines\n");
  assert.equal(read(".gitignore"), "/.cs-scientist/*_*_*/\n");
  assert.deepEqual([model.requests.length, isBound()], [0, false]);
});
