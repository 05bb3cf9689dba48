import assert from "node:assert/strict";
import { test } from "node:test";
import { letterPattern } from "../../src/protocol/letter-pattern.ts";

const SCRIPTS = ["Han", "Hira", "Kana", "Thai", "Laoo", "Khmr", "Mymr"].map((script) => `sc=${script}`);

test("a letter pattern says what Unicode says of every character, whichever form it takes", () => {
  const characters = Array.from({ length: 0x3200 }, (_, code) => String.fromCharCode(code)).concat("𝐀", "\ud835");
  for (const name of ["L", "Lu", "Ll", "N", "M", "Cf", "Pd", ...SCRIPTS]) {
    const source = `[\\p{${name}}]`;
    const [pattern, full] = [letterPattern(source, "u"), new RegExp(source, "u")];
    const wrong = characters.filter((char) => pattern(char).test(char) !== full.test(char));
    assert.deepEqual(wrong, [], name);
  }
});

test("typeset English needs no Unicode class, and one accent brings them back", () => {
  const word = letterPattern(String.raw`[\p{L}\p{N}]+`, "gu");
  assert.equal(word("It’s 2 × 3 — “fine”").source, "[A-Za-z0-9]+");
  assert.deepEqual("a café".match(word("a café")), ["a", "café"]);
});
