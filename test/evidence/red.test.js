import assert from "node:assert/strict";
import { test } from "node:test";
import { judgeRed } from "../../src/evidence/tests/red.ts";
import { bench, red, said } from "./bench.js";

const HOOKS = `import { after, afterEach, before, beforeEach, describe, test } from "node:test";
const stub = () => { throw new Error("not written"); };
describe("a", () => { before(stub); test("before", () => {}); });
describe("b", () => { beforeEach(stub); test("beforeEach", () => {}); });
describe("c", () => { afterEach(stub); test("afterEach", () => {}); });
test("parent", (t) => { t.beforeEach(stub); return t.test("child", () => {}); });
describe("d", () => { beforeEach(() => {}); test("own", () => stub()); });
test("rows", (t) => t.test("row", () => stub()));`;

for (const reporter of ["tap", "junit", "spec"]) {
  test(`node:test's ${reporter} output: a crashed hook is not red, and a stub that throws in the body is`, async (t) => {
    const { tests } = bench(t, { "a.test.mjs": HOOKS });
    const run = await tests(`node --test --test-reporter=${reporter}`, { env: { FORCE_COLOR: "1" } });
    for (const name of ["before", "beforeEach", "afterEach", "child"])
      assert.match(said(red(run, [name])), /own body/, name);
    const honest = red(run, ["own", "row"]);
    assert.deepEqual([honest.problems, honest.unconfirmed], [[], []]);
    assert.match(said(red(run, ["own", "unwritten"])), /^Expected "unwritten" to/);
    if (reporter === "spec") return;
    assert.match(said(red(run, ["parent"])), /own body/);
    assert.equal(said(red(run, ["rows"])), "");
  });
}

test("a new test that passes is not red because an old one of its name fails", async (t) => {
  const file = (body) => `require("node:test").test("works", () => { ${body} });`;
  const { tests, write } = bench(t, { "a.test.cjs": file("throw 1") });
  const command = "node --test --test-reporter=tap";
  const plan = { names: ["works"], alreadyPassing: [], before: await tests(command) };
  assert.equal(said(judgeRed(plan.before, plan)), "", "a task may be to mend a test that fails already");
  write({ "b.test.cjs": file("") });
  assert.match(said(judgeRed(await tests(command), plan)), /but it passed/);
});

/** Judges a command that prints `output` and fails, after one that printed `earlier` and failed. */
async function judge(t, output, names, earlier) {
  const { tests, write } = bench(t);
  const run = (text) => {
    write({ text: `${text}\n` });
    return tests("cat text; exit 1");
  };
  const before = earlier === undefined ? null : await run(earlier);
  const { problems, unconfirmed } = judgeRed(await run(output), { names, alreadyPassing: [], before });
  return problems.length > 0 ? problems.join() : unconfirmed;
}

const asserted = (where) =>
  `test_calc: test_calc.c:5: ${where}: Assertion \`half(3) == 1.5' failed.\nmake: *** [Makefile:2: test_calc] Error 134`;

test("output that names no tests is red, and says which names were not seen to fail", async (t) => {
  assert.deepEqual(await judge(t, asserted("main"), ["test_half"]), ["test_half"]);
  assert.deepEqual(await judge(t, "FAIL: expected 3, got 2", ["adds (twice)"]), ["adds (twice)"]);
  assert.deepEqual(await judge(t, asserted("test_half"), ["test_half", "test_third"]), ["test_third"]);
  assert.deepEqual(await judge(t, "PASS old one\nFAIL adds two numbers", ["adds two numbers"]), []);
  assert.deepEqual(await judge(t, "✖ halves: got 1", ["halves"]), []);
});

test("output that names tests must name each planned one as failing", async (t) => {
  assert.match(await judge(t, asserted("test_half_up"), ["test_half"]), /another failure is not red/);
  assert.match(await judge(t, "--- FAIL: TestOld (0.00s)", ["TestHalf"]), /another failure is not red/);
  assert.match(await judge(t, "PASS halves\nFAIL adds", ["halves"]), /but it passed/);
  assert.match(await judge(t, "t.c:3:5: error: implicit declaration in test_half", ["test_half"]), /load error/);
});

test("a nameless failure that was there before the tests were written is not red", async (t) => {
  assert.match(await judge(t, `cc -o t t.c\n${asserted("main")}`, ["x"], asserted("main")), /just as it did before/);
  assert.deepEqual(await judge(t, "FAIL: got 1\nFAIL: got 2", ["x"], "FAIL: got 1"), ["x"]);
});

test("JUnit: an error in a method that is not the test is not red", async (t) => {
  const failing = (name, ...methods) =>
    `<testcase classname="A" name="${name}"><error message="no">Error: no${methods.map((method) => `\n\tat ${method}(A.java:1)`).join("")}\n\tat java.base/java.lang.reflect.Method.invoke(Method.java:1)</error></testcase>`;
  const cases = [failing("hooked", "A.prepare"), failing("own", "Sum.add", "A.own"), failing("shown name", "A.other")];
  const run = await bench(t, { text: `<testsuite>${cases.join("")}</testsuite>` }).tests("cat text; exit 1");
  assert.match(said(red(run, ["hooked"])), /own body/);
  const { problems, unconfirmed } = red(run, ["own", "shown name"]);
  assert.deepEqual([problems, unconfirmed], [[], ["shown name"]]);
});
