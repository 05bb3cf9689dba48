import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { errorSignature } from "../../src/evidence/tests/signature.ts";
import { bench, green, outcomes, red, said } from "./bench.js";
import { SCENES } from "./fixtures/scenes.js";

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

function replay(t, runner, command) {
  const project = bench(t, SCENES[runner].files, "replay-");
  const { output, exitCode } = recorded[command];
  project.write({ output: output.replaceAll("/project", project.root) });
  return project.tests(`cat output; exit ${exitCode}`);
}

for (const runner of ["Jest", "Mocha"]) {
  for (const command of SCENES[runner].commands) {
    test(`${command}: a crashed hook is not red, and a stub that throws in the body is`, async (t) => {
      const run = await replay(t, runner, command);
      for (const name of ["all", "each"]) assert.match(said(red(run, [name])), /which is not red/, name);
      for (const name of ["collapses spaces", "slug > collapses spaces"]) {
        const { problems, unconfirmed } = red(run, [name]);
        assert.deepEqual([problems, unconfirmed], [[], []], name);
      }
      assert.notEqual(said(red(run, ["lowercases"])), "");
      assert.notEqual(said(red(run, ["collapses"])), "");
      const failed = (run.partial?.failed ?? run.tests).find(({ name }) => name.endsWith("spaces"));
      assert.match(failed.failure, /^(?:Error: )?not written/);
    });
  }
}

test("Mocha: an old failure is green, unless the project's settings stop the run at it", async (t) => {
  const { output, exitCode } = recorded.mocha;
  const { tests, write } = bench(t, { output, "bin/mocha": `cat output; exit ${exitCode}` });
  const whole = await tests("env sh bin/mocha");
  assert.deepEqual(outcomes(whole), ["failed collapses spaces", "passed lowercases"]);
  assert.equal(said(green(whole, { before: whole })), "");
  write({ ".mocharc.yml": "bail: true\n" });
  const stopped = await tests("env sh bin/mocha");
  assert.match(said(green(stopped, { before: stopped })), /tests after it never ran/);
});

test("Go: another test's panic and a failing TestMain are not red, and an old panic is not green", async (t) => {
  const run = await replay(t, "Go", SCENES.Go.commands[0]);
  assert.match(said(red(run, ["TestWaits"])), /own body/);
  assert.match(said(red(run, ["TestBehindMain"])), /an error instead/);
  assert.equal(said(red(run, ["TestPanics"])), "");
  assert.match(said(green(run, { before: run })), /never ran. Add `-skip TestPanics`/);
});

test("Cargo: coloured output is read, and an old failure that ends the run is not green", async (t) => {
  const run = await replay(t, "Cargo", SCENES.Cargo.commands[0]);
  assert.deepEqual(outcomes(run), ["failed ex src/lib.rs > broken", "passed ex src/lib.rs > fine"]);
  assert.match(run.tests.find(({ name }) => name === "broken").failure, /^assertion .* left: 1 right: 2$/);
  assert.match(said(green(run, { before: run })), /never ran. Add `--no-fail-fast`/);
});

test("TAP that ends in counts, as AVA's does, is not taken for Mocha's", async (t) => {
  const output = "TAP version 13\nok 1 - a › b\n\n1..1\n# tests 1\n# pass 1\n# fail 0\n";
  assert.deepEqual(outcomes(await bench(t, { output }).tests("cat output")), ["passed a › b"]);
});
