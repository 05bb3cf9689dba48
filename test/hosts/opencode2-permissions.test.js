import assert from "node:assert/strict";
import { test } from "node:test";
import { usersRules } from "../../src/hosts/opencode2/permissions.ts";

const rules = (...lines) =>
  lines.map((line) => line.split(" ")).map(([action, resource, effect]) => ({ action, resource, effect }));
const DEFAULTS = ["* * allow", "read *.env ask"];

test("what an agent's file grants, the user's rules decide again, and they grant it nothing more", () => {
  const agent = rules(...DEFAULTS, "web* * deny", "question * allow", "* * deny", "read * allow", "webfetch * ask");
  assert.deepEqual(
    usersRules(agent, rules("read notes/* deny")),
    rules("read * allow", "read *.env ask", "read notes/* deny", "webfetch * allow", "webfetch * deny"),
  );
});

test("a user who denies everything still lets a role write the session's files", () => {
  const users = [...DEFAULTS, "* * deny"];
  assert.deepEqual(usersRules(rules(...users, "* * deny", "edit * allow"), []), rules("edit * allow"));
  assert.deepEqual(
    usersRules(rules(...users, "* * deny", "edit * ask"), []),
    rules("edit * allow", "edit * deny", "edit .cs-scientist/* allow", "edit */.cs-scientist/* allow"),
  );
});
