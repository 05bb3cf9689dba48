import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { limitsOf } from "../../src/hosts/claude/flags.ts";
import { makeProject, put } from "./conversation.js";

test("the limits on Claude Code's command line are passed on, value by value", () => {
  const words = ["--disallowedTools", "Edit(a b)", "WebFetch", "--model", "x", "--setting-sources=user"];
  assert.deepEqual(limitsOf({ words: [...words, "--managed-settings", '{"a":"b=c"}'], cwd: "/" }), {
    args: [
      "--disallowedTools=Edit(a b)",
      "--disallowedTools=WebFetch",
      "--setting-sources=user",
      '--managed-settings={"a":"b=c"}',
    ],
    lost: [],
  });
});

test("a limit that cannot be passed on is named, and settings that forbid nothing are no limit", () => {
  const cwd = makeProject();
  put(join(cwd, "deny.json"), '{"permissions":{"deny":["Edit(a)"]}}');
  put(join(cwd, "allow.json"), '{"permissions":{"allow":["Edit(a)"],"deny":[]},"model":"x"}');
  const lost = (...words) => limitsOf({ words, cwd }).lost;
  for (const value of ["deny.json", "gone.json", '{"sandbox":{"enabled":true}}', '{"hooks":{"PreToolUse":[]}}'])
    assert.deepEqual(lost("--settings", value), ["--settings"], value);
  assert.deepEqual(lost("--settings", "allow.json"), []);
  assert.deepEqual(lost("--tools", "Read", "--restricted"), ["--tools", "--restricted"]);
  assert.deepEqual(limitsOf({ words: ["--disallowedTools", "Edit(a", "b)"], cwd: null }), {
    args: [],
    lost: ["--disallowedTools"],
  });
});
