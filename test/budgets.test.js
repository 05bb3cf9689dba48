import assert from "node:assert/strict";
import { test } from "node:test";
import { scriptedSession } from "../bench/calls.js";
import { measureSteps } from "../bench/instructions.js";
import { loadMode } from "../src/loader/load.ts";

for (const name of ["learn", "dev", "research", "teach"]) {
  test(`every ${name} step's role prompt, instructions and schema fit in 6 KB, whichever branch a template takes`, async () => {
    const [mode, sizes] = [await loadMode(name), new Map()];
    await scriptedSession(name, "quick", (session, due) => measureSteps(mode, session, due, sizes));
    assert.ok(sizes.size > 5);
    for (const [step, { size }] of sizes) assert.ok(size <= 6144, `${step} has ${size} bytes`);
  });
}
