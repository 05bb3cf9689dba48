import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { errorSignature } from "../../src/evidence/tests/judge.ts";
import { bench, green, outcomes, red, said } from "./bench.js";

const recorded = JSON.parse(readFileSync(new URL("fixtures/runners.json", import.meta.url), "utf8"));
const expected = {
  Go: {
    names: ["TestAdd/small numbers"],
    tests: [
      "failed example.com/sum > TestAdd",
      "failed example.com/sum > TestAdd > small_numbers",
      "passed example.com/sum > TestOld",
      "skipped example.com/sum > TestLater",
    ],
  },
  Cargo: {
    names: ["tests::adds"],
    tests: [
      "failed sum src/lib.rs > tests > adds",
      "passed old tests/old.rs > old",
      "passed sum doc > src/lib.rs - add",
      "passed sum src/lib.rs > tests > panics",
      "skipped sum src/lib.rs > tests > later",
    ],
  },
  Jest: {
    names: ["sum adds"],
    tests: ["failed sum.test.js > sum > adds", "passed sum.test.js > old", "skipped sum.test.js > sum > later"],
  },
};

for (const [runner, { names, tests }] of Object.entries(expected)) {
  test(`${runner}'s recorded runs: red, green, a load error and an early exit`, async (t) => {
    const project = bench(t, {}, "replay-");
    const runs = {};
    for (const [stage, { output, exitCode }] of Object.entries(recorded[runner])) {
      project.write({ output: output.replaceAll("/project", project.root) });
      runs[stage] = await project.tests(`cat output; exit ${exitCode}`);
    }
    assert.deepEqual([outcomes(runs.red), runs.red.errors], [tests, []]);
    const { problems, ids } = red(runs.red, names);
    assert.deepEqual(problems, []);
    assert.deepEqual(green(runs.green, { ids, names }).problems, []);
    assert.match(said(red(runs.broken, names)), /not red/);
    assert.notEqual(said(green(runs.exits, { ids, names })), "");
    assert.equal(errorSignature(runs.red), errorSignature(runs.redAgain));
    assert.notEqual(errorSignature(runs.red), errorSignature(runs.broken));
  });
}
