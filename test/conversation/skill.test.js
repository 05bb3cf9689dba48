import assert from "node:assert/strict";
import { test } from "node:test";
import { bind, isBound } from "../../src/hosts/conversation/binding.ts";
import { decide } from "../../src/hosts/conversation/decide.ts";
import { newProject } from "../support/project.js";

test("a skill drops the opening's question, and waits for a health check that holds a topic", async () => {
  const { root } = newProject();
  const host = { name: "claude", conversation: "c1", cwd: root, stateDir: root };
  const use = () => decide(host, { kind: "skill", name: "lesson-plan" });
  bind(host, { stage: "topic", mode: "learn" });
  assert.deepEqual([await use(), isBound(host)], [{ kind: "pass" }, false]);
  bind(host, { stage: "health" });
  assert.match((await use()).text, /waiting for your answer, so lesson-plan was not started/);
  assert.ok(isBound(host));
});
