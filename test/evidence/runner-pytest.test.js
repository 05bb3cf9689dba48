import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { RUNNER_COMMANDS } from "../../src/evidence/tests/suggest.ts";
import { bench, green, outcomes, red, said } from "./bench.js";
import { runnerCases } from "./runner-cases.js";

const python = ["/usr/bin/python3", "python3"].find((path) => spawnSync(path, ["-c", "import pytest"]).status === 0);
const skip = !python && !process.env.CI && "pytest is not installed (on Debian: apt-get install python3-pytest)";
const command = RUNNER_COMMANDS.pytest.replace("python3", python ?? "python3");

runnerCases({
  runner: "pytest",
  command,
  skip,
  project: bench,
  code: (body) => ({ "sum.py": body }),
  suite: (file, tests) => ({
    [`test_${file}.py`]: [
      file === "sum" ? "import pytest\nfrom sum import add" : "",
      ...Object.entries(tests).map(([name, check]) => `def ${name}(capsys):\n    ${check}`),
    ].join("\n"),
  }),
  bodies: {
    // The same length, as a cached compilation would not notice the change.
    stub: "def add(a, b): return a - b",
    right: "def add(a, b): return a + b",
    exits: "import os; os._exit(0)",
    hangs: "import time; time.sleep(600)",
  },
  checks: {
    adds: "assert add(1, 2) == 3",
    fails: 'assert False, "<&>" * 100000',
    skips: "pytest.skip()",
    noisy: 'with capsys.disabled(): print(("<&> " * 250 + "\\n") * 3000)',
  },
});

test("pytest: classes and parameters match their planned names, and a missing fixture is not red", {
  skip,
}, async (t) => {
  const run = await bench(t, {
    "tests/test_a.py": `import pytest
class TestSum:
    @pytest.mark.parametrize("n", [1, 2])
    def test_adds(self, n): assert n == 1
def test_needs(nothing): pass
`,
  }).tests(`${command} --junitxml=own.xml`);
  for (const name of ["test_adds", "TestSum::test_adds", "TestSum.test_adds", "tests/test_a.py::TestSum::test_adds"]) {
    const ids = [1, 2].map((n) => `tests.test_a.TestSum > test_adds[${n}]`);
    assert.deepEqual(red(run, [name]), { problems: [], ids, weak: false, unconfirmed: [] }, name);
  }
  assert.match(said(red(run, ["test_needs"])), /fixture 'nothing' not found/);
});

test("pytest: a Python without it gives a clear outcome", { skip }, async (t) => {
  const run = await bench(t).tests(command.replace(" -m", " -I -S -m"));
  assert.match(said(red(run, ["test_adds"])), /"pytest" was not found/);
});

test("pytest: a crashed fixture or setUp is not red, and a stub that throws in the body is", { skip }, async (t) => {
  const run = await bench(t, {
    "test_a.py": `import pytest, unittest
def stub(): raise NotImplementedError("later")
@pytest.fixture
def up(): stub()
@pytest.fixture
def down():
    yield
    stub()
def test_up(up): pass
def test_down(down): pass
def test_both(down): stub()
class Case(unittest.TestCase):
    def setUp(self): stub()
    def test_case(self): pass
class Fine(unittest.TestCase):
    def test_own(self): stub()
`,
  }).tests(command, { env: { PY_COLORS: "1" } });
  for (const name of ["test_up", "test_down", "test_case"]) assert.match(said(red(run, [name])), /own body/, name);
  const { problems, ids, unconfirmed } = red(run, ["test_both", "test_own"]);
  assert.deepEqual([problems, ids, unconfirmed], [[], ["test_a > test_both", "test_a.Fine > test_own"], []]);
  assert.equal(run.tests.at(-1).failure, "NotImplementedError: later");
});

test("pytest: tests see the user's environment, even behind a script", { skip }, async (t) => {
  const { tests } = bench(t, {
    "ci.sh": command,
    "test_a.py": `import os, sys
def test_plain():
    assert [name for name in os.environ if name == "PYTEST_ADDOPTS" or "REPORTS" in name] == []
    assert sys.dont_write_bytecode == ${process.env.PYTHONDONTWRITEBYTECODE ? "True" : "False"}
`,
  });
  assert.deepEqual(outcomes(await tests(`A=1 ${command}`)), ["passed test_a > test_plain"]);
  assert.equal((await tests("sh ci.sh")).exitCode, 0);
});

test("pytest: each run in a command is read, and the project's report settings stand", { skip }, async (t) => {
  const { tests, write, root } = bench(t, {
    "ci.sh": command,
    "test_a.py": "def test_a(): assert 0",
    "test_b.py": "def test_b(): pass",
  });
  const both = ["failed test_a > test_a", "passed test_b > test_b"];
  assert.deepEqual(outcomes(await tests(`${command} test_a.py; ${command} test_b.py`)), both);
  assert.deepEqual(outcomes(await tests("sh ci.sh")), both);
  write({ "pytest.ini": "[pytest]\naddopts =\n  --junitxml=.out/own.xml\n" });
  assert.deepEqual(outcomes(await tests(command)), both);
  assert.ok(existsSync(join(root, ".out/own.xml")));
  write({ "pytest.ini": "[pytest]\naddopts = -p no:junitxml\n" });
  const text = await tests(command);
  assert.deepEqual([text.partial.counts.passed, said(red(text, ["test_a"]))], [1, ""]);
});

test("pytest: an old failure at which the run stops is not green", { skip }, async (t) => {
  const { tests } = bench(t, { "test_a.py": "def test_a(): pass\ndef test_b(): assert 0\ndef test_c(): pass" });
  const run = await tests(`${command} -x`);
  assert.match(said(green(run, { before: run })), /never ran. Add `--maxfail=0`/);
  const whole = await tests(`${command} -x --maxfail=0`);
  assert.deepEqual([whole.tests.length, said(green(whole, { before: whole }))], [3, ""]);
});
