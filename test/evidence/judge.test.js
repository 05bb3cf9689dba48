import assert from "node:assert/strict";
import { test } from "node:test";
import { matches } from "../../src/evidence/tests/names.ts";
import { errorSignature } from "../../src/evidence/tests/signature.ts";
import { RUNNER_COMMANDS, suggestCommands } from "../../src/evidence/tests/suggest.ts";
import { resultLine } from "../../src/evidence/tests/wording.ts";
import { green, red, said } from "./bench.js";

const STATUS = { "+": "passed", "-": "failed", "~": "skipped" };
/** "+a -b ~c": a passed, b failed, c was skipped. */
function run(line, more) {
  const tests = line.split(" ").map((w) => ({ id: w.slice(1), name: w.slice(1), file: null, status: STATUS[w[0]] }));
  const exitCode = line.includes("-") ? 1 : 0;
  return { command: "check", exitCode, timedOut: false, output: "", format: "tap", tests, errors: [], ...more };
}

test("what passed before may not fail, be skipped or go, unless the plan removes it", () => {
  const expected = { ids: ["new"], names: ["new"], before: run("+old") };
  assert.deepEqual(green(run("+new -old"), expected).newFailures, ["old"]);
  assert.match(said(green(run("+new ~old"), expected)), /"old" to pass, but found it skipped/);
  assert.match(said(green(run("+new"), expected)), /"old" to run.*gone/);
  assert.equal(said(green(run("+new"), { ...expected, removed: ["old"] })), "");
  assert.equal(said(green(run("+new"), { ...expected, narrower: true })), "");
  assert.match(said(green(run("+old"), { ...expected, narrower: true })), /"new" to run.*gone/);
});

test("a narrower command may skip the tests that it filters out, but not fail them", () => {
  const expected = { ids: ["new"], names: ["new"], before: run("+old"), narrower: true };
  assert.equal(said(green(run("+new ~old"), expected)), "");
  assert.deepEqual(green(run("+new -old"), expected).newFailures, ["old"]);
});

test("tests that share a name are counted", () => {
  assert.match(said(green(run("+a"), { before: run("+a +a") })), /gone/);
  assert.deepEqual(green(run("-a -a"), { before: run("+a -a") }).newFailures, ["a"]);
  assert.match(said(green(run("-a +b"), { before: run("+a -a +b") })), /"a" to run.*gone/);
  const { ids } = red(run("+a -a"), ["a"]);
  assert.match(said(green(run("+a"), { ids, names: ["a"] })), /gone/);
});

test("the task's own test must pass even if it failed at the baseline", () => {
  assert.match(said(green(run("-a +b"), { ids: ["a"], names: ["a"], before: run("-a +b") })), /"a" to pass/);
});

test("red needs every named test to fail, but for those that pass already", () => {
  assert.match(said(red(run("-a +b"), ["a", "b"])), /"b" to fail/);
  assert.match(said(red(run("-other"), ["a"])), /no such test. The report has "other"/);
  assert.deepEqual(red(run("-a +b -other"), ["a", "b"], ["b"]), {
    problems: [],
    ids: ["a", "b"],
    weak: false,
    unconfirmed: [],
  });
});

test("a file that did not load at the baseline is reported, and a new one is blamed", () => {
  const broken = (detail) => run("+a", { exitCode: 1, errors: [`x.js did not load.\n${detail}`] });
  const verdict = green(broken("2 ms"), { before: broken("1 ms") });
  assert.deepEqual([verdict.problems, verdict.preexisting], [[], ["x.js did not load."]]);
  assert.match(said(green(broken(""), { before: run("+a") })), /x.js did not load/);
});

test("a planned name matches whole names only", () => {
  const one = { id: "a.test.js > limiter > allows 3/s", name: "limiter > allows 3/s" };
  for (const name of ["allows 3/s", "limiter allows 3/s", "limiter › allows 3/s", "limiter"])
    assert.ok(matches(one, name), name);
  for (const name of ["allows", "allows 3", "other > allows 3/s", ""]) assert.ok(!matches(one, name), name);
  assert.ok(matches({ id: "a > b", name: "a > b" }, "test/a.test.js > a > b"));
  assert.ok(!matches({ id: "x.test.js > b", name: "b", file: "x.test.js" }, "y.test.js > b"));
});

test("a signature ignores timings and paths, but not values", () => {
  const sign = (output) => errorSignature(run("-a", { output }));
  assert.equal(sign("got 1 (3.2ms) at /tmp/a/x.js:1:2"), sign("got 1 (41ms) at /tmp/b/x.js:9:2"));
  assert.notEqual(sign("got 1"), sign("got 2"));
});

test("the result line keeps to the forms of the log", () => {
  assert.equal(resultLine(run("+a +b ~c")), "TESTS_PASSED: 2 passed");
  assert.equal(resultLine(run("+a", { exitCode: 2 })), "TESTS_ERROR: 1 passed, but it exited with 2");
  assert.equal(resultLine(run("-a", { format: null, tests: [] })), "COMMAND_FAILED: 1");
});

test("the suggested command follows the project's manifests", () => {
  const suggest = (files) => Object.values(suggestCommands((path) => files[path] ?? null));
  const script = (line) => suggest({ "package.json": `\uFEFF${JSON.stringify({ scripts: { test: line } })}` });
  assert.deepEqual(suggest({}), []);
  assert.deepEqual(suggest({ "package.json": "{" }), [RUNNER_COMMANDS["node:test"]]);
  assert.deepEqual(suggest({ "package.json": '{"devDependencies":{"jest":"30"}}' }), [RUNNER_COMMANDS.Jest]);
  assert.deepEqual(suggest({ "go.mod": "", "Cargo.toml": "" }), [RUNNER_COMMANDS.Go, RUNNER_COMMANDS.Cargo]);
  assert.match(suggest({ "pyproject.toml": "", ".venv/pyvenv.cfg": "" })[0], /^\.venv.*python -m pytest/);
  assert.deepEqual(script("tsc && jest --ci"), ["npm test -- --json"]);
  assert.deepEqual(script("node --test --test-reporter=spec test/*.js"), ["node --test --test-reporter=tap test/*.js"]);
  assert.deepEqual(script("mocha --bail"), ["npm test -- --reporter=xunit --exit --no-bail"]);
  assert.deepEqual(script("ava"), []);
});
