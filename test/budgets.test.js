import assert from "node:assert/strict";
import { test } from "node:test";
import { scriptedSession } from "../bench/calls.js";
import { stepMeasurer } from "../bench/instructions.js";

for (const name of ["learn", "dev", "research", "teach", "review"]) {
  test(`every ${name} step's role prompt, instructions and schema fit in 6 KB, whichever branch a template takes`, async () => {
    const sizes = new Map();
    await scriptedSession(name, "quick", await stepMeasurer(name, sizes));
    assert.ok(sizes.size > (name === "review" ? 1 : 5));
    for (const [step, { size }] of sizes) assert.ok(size <= 6144, `${step} has ${size} bytes`);
  });
}
