import assert from "node:assert/strict";
import { test } from "node:test";
import { lossOf } from "../../../src/evidence/project/lost-lines.ts";

const HEAD = "const a = 1;\nexport { a };\n";
const DRAFT = ["// Rounds half up.", "const round = (n) => Math.floor(n + 0.5);", "console.debug(round);"];
const file = (...lines) => `const a = 1;\n${lines.join("\n")}\nexport { a };\n`;

for (const [what, theirs, now, loss] of [
  ["a file put back as it was committed", file(...DRAFT), HEAD, "most"],
  ["a deleted file", file(...DRAFT), "", "most"],
  ["a passage written over", file(...DRAFT), file("let other;"), "most"],
  ["a deletion of theirs that is undone", "export { a };\n", HEAD, "most"],
  ["one line of three taken out", file(...DRAFT), file(DRAFT[0], DRAFT[1]), "some"],
  ["code added beside theirs", file(...DRAFT), file(...DRAFT, "const b = 2;"), "none"],
  ["a line of theirs corrected", file(DRAFT[1]), file(DRAFT[1].replace("floor", "trunc")), "none"],
  ["a line written over by one of the same shape", file("export const MAX = 60;"), file("export const b = 2;"), "most"],
  ["a value of theirs corrected", file("export const MAX = 60;"), file("export const MAX = 90;"), "none"],
  ["a line laid out anew", file(DRAFT[1]), file("const round = n =>", "  Math.floor(", "n + 0.5,", ")"), "none"],
  ["a file that they had not changed", HEAD, "", "none"],
]) {
  test(`${what} loses ${loss} of the user's work`, () => assert.equal(lossOf(HEAD, theirs, now), loss));
}
