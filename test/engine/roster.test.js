import assert from "node:assert/strict";
import { test } from "node:test";
import { enrolled, isEnrolled, scopeOfInstance } from "../../src/engine/roster.ts";

const NAMES = ["a", "a1", "1", "", "__proto__", "é", 'a"', "a\\", "x\na", '\n"a":"b"', "a\u2028", "\ud800"];

test("a roster knows an instance by its whole name, whatever the other names and scopes hold", () => {
  for (const absent of NAMES) {
    const present = NAMES.filter((name) => name !== absent);
    const scopeFor = (name) => `${name}\n${JSON.stringify(absent)}:`;
    const roster = present.reduce((before, name) => enrolled(before, name, scopeFor(name)), "");
    assert.deepEqual([isEnrolled(roster, absent), scopeOfInstance(roster, absent)], [false, null]);
    for (const name of present)
      assert.deepEqual([isEnrolled(roster, name), scopeOfInstance(roster, name)], [true, scopeFor(name)]);
  }
});

test("an instance has the scope that it was last given", () => {
  const roster = enrolled(enrolled(enrolled("", "a", "first"), "a", "second"), "b", "third");
  assert.equal(scopeOfInstance(roster, "a"), "second");
});
