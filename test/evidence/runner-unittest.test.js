import assert from "node:assert/strict";
import { test } from "node:test";
import { bench, green, outcomes, red, said } from "./bench.js";

const VERBOSE = "python3 -m unittest -v";
const QUIET = "python3 -m unittest";
const OLD = `import unittest, calc
class T(unittest.TestCase):
    def test_add(self):
        """Adds ... ok"""
        print("no line end", end="", flush=True)
    def test_broken(self): self.assertEqual(0.1 + 0.2, 0.3)
`;
const HALF = "def test_half(self): self.assertEqual(calc.half(3), 1.5)\n";
const half = (body) => ({ "calc.py": `def half(a): ${body}\n` });
const names = ["test_half"];

for (const command of [VERBOSE, QUIET]) {
  test(`${command}: only the planned test's failure is red, and green names the old failure`, async (t) => {
    const { tests, write } = bench(t, { "test_calc.py": OLD, ...half("return a // 2") });
    const before = await tests(command);
    write({ "test_calc.py": OLD + HALF });
    assert.match(said(red(await tests(command), names)), /no such test/);

    write({ "test_calc.py": `${OLD}    ${HALF}`, ...half("raise NotImplementedError") });
    const failing = await tests(command);
    const { problems, ids, unconfirmed } = red(failing, names);
    assert.deepEqual([problems, unconfirmed], [[], []]);
    assert.match(said(green(failing, { ids, names, before })), /test_half" to pass, but it failed/);

    write(half("return a / 2"));
    const verdict = green(await tests(command), { ids, names, before });
    assert.deepEqual([verdict.problems, verdict.preexisting], [[], ["test_calc.T > test_broken"]]);

    write(half("import os; os._exit(0)"));
    assert.match(said(green(await tests(command), { ids, names, before })), /Expected a test report/);
    write(half('import unittest; raise unittest.SkipTest("later")'));
    assert.match(said(green(await tests(command), { ids, names, before })), /skipped/);
  });

  test(`${command}: a crashed set-up, tear-down or import is not red`, async (t) => {
    const hooked = (name, hook) =>
      `class ${name}(unittest.TestCase):\n    ${hook}(self): raise OSError("boom")\n    def test_${name}(self): pass\n`;
    const run = await bench(t, {
      "test_a.py": `import unittest\n${hooked("up", "def setUp")}${hooked("down", "def tearDown")}${hooked("all", "@classmethod\n    def setUpClass")}`,
      "test_b.py": "import missing",
    }).tests(command);
    for (const name of ["test_up", "test_down"]) assert.match(said(red(run, [name])), /own body.*OSError: boom/);
    for (const name of ["test_all", "test_b"]) assert.match(said(red(run, [name])), /an error instead/);
  });
}

test("unittest: an old failure does not cover one more subtest, or the tests that fail-fast leaves out", async (t) => {
  const { tests, write } = bench(t, {
    "limit.py": "MOST = 2",
    "test_a.py": `import unittest, limit
class T(unittest.TestCase):
    def test_a(self): pass
    def test_rows(self):
        for n in range(4):
            with self.subTest(n=n): self.assertLessEqual(n, limit.MOST)
    @unittest.skip("later")
    def test_z(self): pass
`,
  });
  const before = await tests(VERBOSE);
  assert.deepEqual(outcomes(before), [
    "failed test_a.T > test_rows",
    "passed test_a.T > test_a",
    "skipped test_a.T > test_z",
  ]);
  assert.equal(before.tests[1].failure, "AssertionError: 3 not less than or equal to 2");
  assert.equal(said(green(before, { before })), "");
  write({ "limit.py": "MOST = 1" });
  assert.deepEqual(green(await tests(VERBOSE), { before }).newFailures, ["test_a.T > test_rows"]);
  const fast = await tests(`${VERBOSE} -f`);
  assert.match(said(green(fast, { before: fast })), /tests after it never ran/);
});
