import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { readOrRefuse } from "./parsers/kill-limit.js";
import { READERS } from "./parsers/readers.js";
import { soup } from "./parsers/text.js";
import { holds, SCALE } from "./seeded.js";

/** Enough to expose exponential and cubic time. Quadratic time needs the full size, which `npm run fuzz` takes. */
const QUICK_BYTES = 16 * 1024;

const filled = (unit, bytes) => unit.repeat(bytes / Buffer.byteLength(unit));

for (const [name, { read, samples, words, bytes }] of Object.entries(READERS)) {
  test(`no long repetition hangs the reader of ${name}`, (t) => {
    const unit = soup([...words, " ", "\n"], 2).filter(Boolean);
    const shape = fc.tuple(fc.constantFrom(...samples), fc.noBias(fc.nat()), unit, fc.boolean());
    const property = fc.asyncProperty(shape, async ([sample, where, piece, cut]) => {
      const at = where % (sample.length + 1);
      const run = filled(piece, SCALE > 1 ? bytes - 1024 : QUICK_BYTES);
      await readOrRefuse(read, `${sample.slice(0, at)}${run}§${cut ? "" : sample.slice(at)}`);
    });
    return holds(t, SCALE > 1 ? 0.4 : 4, property, { endOnFailure: true });
  });
}

const ONCE_SLOW = [
  ["a verdict", "FAILURES:\n- [", " "],
  ["a verdict", "CRITERIA:\n", "*"],
  ["a verdict", "CRITERIA:\n- C1", "*"],
  ["a knowledge base", "- [FACT](", "."],
  ["a knowledge base", "- [FACT] ", "<!--id:"],
  ["a knowledge base", "- [HYPOTHESIS: a", "1", "a] b"],
  ["a knowledge base", "a", "\u0301\u0316"],
  ["TAP", "", " ", "ok 1\n"],
  ["Cargo's report", " Running a (", "a"],
  ["Cargo's report", " Running", " ("],
  ["a command's output", "", "<?xml\n"],
];

test("the repetitions that once took quadratic time are read at 1 MiB", async () => {
  for (const [name, before, unit, after = "§"] of ONCE_SLOW)
    assert.ok(await readOrRefuse(READERS[name].read, before + filled(unit, 2 ** 20) + after));
});

test("a loop of 20,000 entries is found, and the chain that leads into it is no part of it", async () => {
  const entry = (id, evidence) => `- [HYPOTHESIS: ${id}] a | Evidence: ${evidence}\n`;
  const loop = Array.from({ length: 20_000 }, (_, at) => entry(`H${at}`, `H${(at + 1) % 20_000}`));
  const findings = await readOrRefuse(READERS["a knowledge base"].read, entry("G1", "H0") + loop.join(""));
  assert.deepEqual([findings.length, findings[0].line, findings[0].code], [20_000, 2, "CIRCULAR_REF"]);
});
