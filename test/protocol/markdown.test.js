import assert from "node:assert/strict";
import { test } from "node:test";
import { cell, codeSpan, inline, plain, prose } from "../../src/protocol/markdown.ts";

test("a model's backticks make code, and all around them stays text", () => {
  assert.equal(inline("So `2*3*4` is *big*, <b> and ` alone"), "So `2*3*4` is \\*big\\*, \\<b> and \\` alone");
  assert.equal(inline("# ``a`b`` #"), "\\# `` a`b `` \\#");
  assert.equal(plain("`a`"), "\\`a\\`");
  assert.equal(cell("`P(A|B)` | x"), "`P(A\\|B)` \\| x");
  assert.equal(
    prose("Run:\r\n```py\r\na = 1\r\n\r\nb = 2\r\n```\r\nSee `b`."),
    "Run:\n\n```py\na = 1\n\nb = 2\n```\n\nSee `b`.",
  );
  assert.equal(prose("```\n<b>"), "\\`\\`\\`\\\n\\<b>");
});

test("code keeps its runs of spaces and its language, and words do not", () => {
  assert.equal(inline(" a  b\n `f('A  Cat')`  or ` `\tand `x\n  y` "), "a b `f('A  Cat')` or ` ` and `x y`");
  assert.equal(cell("`a  |  b`"), "`a  \\|  b`");
  const opening = (info) => prose(`\`\`\`${info}\nx\n\`\`\``).split("\n")[0].slice(3);
  assert.deepEqual(["c++", "", "Mermaid", "js <b>", "$&"].map(opening), ["c++", "text", "text", "text", "text"]);
});

test("a hidden character between backticks does not let a name out of its code span", () => {
  assert.equal(codeSpan("a`\u202e`<b>.md"), "``` a``<b>.md ```");
  assert.equal(codeSpan("\u202e"), "` `", "two bare backticks would pair with the next span's");
  assert.equal(inline("`a`\u202e``x`<b>``"), "```` a```x ````\\<b>\\`\\`");
});

test("a code span can hold any number of backticks", () => {
  const code = "a`".repeat(300_000);
  assert.equal(codeSpan(code), `\`\` ${code} \`\``);
});
