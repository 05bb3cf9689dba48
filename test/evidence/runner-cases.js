import assert from "node:assert/strict";
import { test } from "node:test";
import { errorSignature } from "../../src/evidence/tests/signature.ts";
import { resultLine } from "../../src/evidence/tests/wording.ts";
import { green, red, said } from "./bench.js";

/**
 * What every real runner must get right. `project(t, files)` makes a project; `code(body)` and `suite(file, tests)`
 * write its files, from the snippets in `bodies` and `checks`.
 */
export function runnerCases({ runner, command, project, code, suite, bodies, checks, skip = false }) {
  const names = ["test_adds"];
  const adds = suite("sum", { test_adds: checks.adds });

  test(`${runner}: a task goes red and green in a noisy suite that already had a failure`, { skip }, async (t) => {
    const { tests, write } = project(t, suite("old", { test_old: checks.noisy, test_broken: checks.fails }));
    const before = await tests(command);
    assert.equal(resultLine(before), "TESTS_FAILED: 1 passed, 1 failed");
    assert.match(before.output, /bytes cut/);

    write({ ...adds, ...code(bodies.stub) });
    const failing = await tests(command);
    const { problems, ids, weak } = red(failing, names);
    assert.deepEqual([problems, ids.length, weak], [[], 1, false]);
    assert.match(said(green(failing, { ids, names, before })), /test_adds" to pass, but it failed/);

    write(code(bodies.right));
    const passing = await tests(command);
    const verdict = green(passing, { ids, names, before });
    assert.deepEqual([verdict.problems, verdict.newFailures], [[], []]);
    assert.match(verdict.preexisting.join(), /^[^,]*test_broken$/);
    assert.match(said(red(passing, names)), /but it passed/);

    write(code(bodies.exits));
    const exited = await tests(command);
    assert.notEqual(said(green(exited, { ids, names, before })), "");
    assert.notEqual(said(red(exited, names)), "");
  });

  test(`${runner}: no tests, or only skipped ones, are neither red nor green`, { skip }, async (t) => {
    const { tests, write } = project(t, code(bodies.right));
    const empty = await tests(command);
    assert.match(said(red(empty, names)), /No test ran at all|found no tests/);
    assert.notEqual(said(green(empty)), "");
    write(suite("sum", { test_adds: checks.skips }));
    const skipped = await tests(command);
    assert.equal(resultLine(skipped), "TESTS_ERROR: every test was skipped");
    assert.match(said(red(skipped, names)), /found it skipped/);
    assert.match(said(green(skipped, { names })), /found it skipped/);
    assert.match(said(green(skipped)), /ran none/);
  });

  test(`${runner}: a load error is not red, and is the same error in another folder`, { skip }, async (t) => {
    const [first, second] = await Promise.all([1, 2].map(() => project(t, adds).tests(command)));
    assert.deepEqual(first.tests, []);
    assert.match(said(red(first, names)), /not red.*sum.* did not load/);
    assert.equal(errorSignature(first), errorSignature(second), `${first.output}\n${second.output}`);
  });

  test(`${runner}: a timeout is neither red nor green`, { skip }, async (t) => {
    const run = await project(t, { ...adds, ...code(bodies.hangs) }).tests(command, { timeoutMs: 1500 });
    assert.equal(resultLine(run), "TESTS_ERROR: timed out");
    assert.match(said(red(run, names)), /time limit/);
    assert.match(said(green(run, { names })), /time limit/);
  });
}

/** The snippets for a runner whose `test` comes from `module`. */
export const javascript = (module) => ({
  code: (body) => ({ "sum.mjs": body }),
  suite: (file, tests) => ({
    [`${file}.test.mjs`]: [
      `import assert from "node:assert"; import { test } from "${module}";`,
      file === "sum" ? 'import { add } from "./sum.mjs";' : "",
      ...Object.entries(tests).map(([name, check]) => `test("${name}", (t) => { ${check}; });`),
    ].join("\n"),
  }),
  bodies: {
    stub: "export const add = () => {};",
    right: "export const add = (a, b) => a + b;",
    exits: "export const add = () => {}; process.exit(0);",
    hangs: "export const add = () => {}; for (;;) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);",
  },
  checks: {
    adds: "assert.equal(add(1, 2), 3)",
    fails: "assert.fail()",
    skips: "t.skip()",
    noisy: 'console.log(("<&> ".repeat(250) + "\\n").repeat(3000) + "not ok 7 - ghost")',
  },
});
