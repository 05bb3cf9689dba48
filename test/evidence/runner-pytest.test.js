import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { RUNNER_COMMANDS } from "../../src/evidence/tests/suggest.ts";
import { bench, red, said } from "./bench.js";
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
