import assert from "node:assert/strict";
import { PassThrough } from "node:stream";
import { test } from "node:test";
import { setImmediate as tick } from "node:timers/promises";
import { readLines } from "../../src/cli/read-lines.ts";
import { wrap } from "../../src/cli/wrap.ts";

/** Each burst of keys arrives by itself. */
async function answer(...bursts) {
  const [input, output] = [new PassThrough(), new PassThrough()];
  const reply = readLines(input, output, new AbortController().signal);
  for (const keys of bursts) {
    input.write(keys);
    await tick();
    await tick();
  }
  input.end();
  return { reply: await reply, shown: String(output.read()) };
}

for (const [behaviour, bursts, expected] of [
  ["an empty line sends the lines typed before it", ["1. é\r", "  2. $(b)\r", "\r"], "1. é\n  2. $(b)"],
  ["a paste keeps its empty lines and tabs", ["\x1b[200~a\r\r", "\tb\x1b[201~", "\r", "\r"], "a\n\n\tb"],
  ["a paste that the terminal does not mark keeps its empty lines", ["a\r\n\r\nb\r\n", "\r"], "a\n\nb"],
  ["a lesson's commands need one Enter", ["stop\r"], "stop"],
  ["a command's word inside an answer is text", ["a\r", "stop\r", "b\r", "\r"], "a\nstop\nb"],
  ["Ctrl-D sends what is written", ["a\r", "\x04"], "a"],
  ["Ctrl-C sends nothing", ["a\r", "\x03"], null],
  ["a terminal that closes sends nothing", ["half an answer\r"], null],
]) {
  test(behaviour, async () => assert.equal((await answer(...bursts)).reply, expected));
}

test("an empty answer is explained and asked again", async () => {
  const { reply, shown } = await answer("  \r", "\r", "a\r", "\r");
  assert.match(shown, /Nothing is written yet/);
  assert.equal(reply, "a");
});

test("prose is broken between words, under its list mark or quote mark, and code is left alone", () => {
  const code = "```\none two three four\n```";
  assert.equal(
    wrap(`one two three four\n1. one two three\n> one two three\n${code}`, 12),
    `one two\nthree four\n1. one two\n   three\n> one two\n> three\n${code}`,
  );
});

test("an indented command, code in backticks and a formula are never broken", () => {
  assert.equal(wrap("  node --test 'src/__tests__/*.mjs'", 12), "  node --test 'src/__tests__/*.mjs'");
  assert.equal(
    wrap("so run `a  * b * c` and $x_1 + y_2 = z$ now", 12),
    "so run\n`a  * b * c`\nand\n$x_1 + y_2 = z$\nnow",
  );
});
