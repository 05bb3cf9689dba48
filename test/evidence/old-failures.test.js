import assert from "node:assert/strict";
import { test } from "node:test";
import { bench, green, said } from "./bench.js";

const TESTS = "node --test --test-reporter=tap";
const file = (body) => `const { describe, test, after } = require("node:test");\n${body}`;
const OLD = { "old.test.cjs": file('test("fine", () => {}); test("broken", () => { throw new Error("old"); });') };
const scripts = (all) => ({ "package.json": JSON.stringify({ scripts: all }), ".npmrc": "update-notifier=false" });

/** The verdict on a run of `command` after `change`, and on one with no change. */
async function verdicts(t, files, command, change = {}) {
  const { tests, write } = bench(t, files);
  const before = await tests(command);
  write(change);
  return { same: green(before, { before }), changed: green(await tests(command), { before }), before };
}

test("an old failure does not cover a test of the same name in another file", async (t) => {
  const works = (body) => file(`test("works", () => { ${body} });`);
  const [passes, fails] = [works(""), works('throw new Error("no")')];
  const { same, changed, before } = await verdicts(t, { "a.test.cjs": fails, "b.test.cjs": passes }, TESTS, {
    "a.test.cjs": passes,
    "b.test.cjs": fails,
  });
  assert.deepEqual([before.tests[0].file, before.tests[0].failure], ["a.test.cjs", "no"]);
  assert.deepEqual([same.problems, same.preexisting], [[], ["works"]]);
  assert.deepEqual([changed.newFailures, changed.preexisting], [["works"], []]);
});

test("an old failure does not cover a namesake that was skipped and fails now", async (t) => {
  const pair = (first, second) => ({
    "a.test.cjs": file(`test("x", (t) => { ${first} }); test("x", (t) => { ${second} });`),
  });
  const { changed } = await verdicts(
    t,
    pair('throw new Error("a")', "t.skip()"),
    TESTS,
    pair("", 'throw new Error("b")'),
  );
  assert.deepEqual(changed.newFailures, ["x"]);
});

test("an old failure does not cover a hook of its suite that now fails", async (t) => {
  const suite = (hook) => ({
    "a.test.cjs": file(`describe("s", () => { after(() => { ${hook} }); test("x", () => { throw 1; }); });`),
  });
  assert.match(said((await verdicts(t, { ...OLD, ...suite("") }, TESTS, suite("throw 2"))).changed), /The suite "s"/);
});

test("a step that an old failure keeps from running is not green, wherever it is written", async (t) => {
  const ways = [
    [`${TESTS} && node lint.cjs`, {}],
    ["npm test", scripts({ test: "npm run unit && node lint.cjs", unit: TESTS })],
    ["npm test", scripts({ test: TESTS, posttest: "node lint.cjs" })],
    ["sh ci.sh", { "ci.sh": `set -eu\n${TESTS}\nnode lint.cjs\n` }],
    ["make check", { Makefile: `check: unit lint\nunit:\n\t@${TESTS}\nlint:\n\tnode lint.cjs\n` }],
  ];
  for (const [command, files] of ways) {
    const run = await bench(t, { ...OLD, ...files }).tests(command);
    assert.match(said(green(run, { before: run })), /`node lint.cjs` does not run/, command);
  }
});

test("an old failure in the last step that checks anything is green", async (t) => {
  const files = { ...OLD, "lint.cjs": "", "ok.cjs": file('test("ok", () => {});') };
  for (const command of [`node lint.cjs && ${TESTS} && echo done`, `${TESTS} ok.cjs && ${TESTS}`]) {
    const run = await bench(t, files).tests(command);
    const { problems, preexisting } = green(run, { before: run });
    assert.deepEqual([problems, preexisting], [[], ["broken"]], command);
  }
});

test("an old failure does not cover a later step that fails now, or finds more", async (t) => {
  const lint = (...faults) => ({
    "lint.cjs": `console.log(${JSON.stringify(faults.join("\n"))}); process.exit(${Math.min(faults.length, 1)});`,
  });
  const command = `${TESTS}; node lint.cjs`;
  const newly = await verdicts(t, { ...OLD, ...lint() }, command, lint("unused a"));
  assert.equal(said(newly.same), "");
  assert.match(said(newly.changed), /exited with 1/);
  const more = await verdicts(t, { ...OLD, ...lint("unused a") }, command, lint("unused a", "unused b"));
  assert.deepEqual([more.same.problems, more.same.preexisting], [[], ["broken", command]]);
  assert.match(said(more.changed), /exited with 1/);
});

test("an old failure does not cover a coverage threshold that is now missed", async (t) => {
  const missed = "ERROR: Coverage for lines (80%) does not meet global threshold (90%)";
  const { changed } = await verdicts(t, { ...OLD, said: "" }, `cat said; ${TESTS}`, { said: `${missed}\n` });
  assert.match(said(changed), /Coverage is below its threshold/);
});

test("a row may be replaced by another of its table, but not be dropped", () => {
  const run = (...ids) => ({
    command: "test",
    exitCode: 0,
    format: "tap",
    errors: [],
    tests: ids.map((id) => ({ id, name: id, file: null, status: "passed" })),
  });
  const after = (earlier, now, names = ["size"]) => said(green(run(...now), { names, before: run(...earlier) }));
  const rows = ["size[1-1 B]", "size[2000-2 KB]"];
  assert.equal(after(rows, [rows[0], "size[2000-2 kB]"]), "");
  assert.match(after(rows, ["size[2000-2 kB]"]), /^Expected "size\[1-1 B\]" to run.*gone/);
  assert.equal(after(rows, [rows[0], "size[2048-2 KiB]"]), "");
  assert.match(after(rows, [rows[0], "size", "other[2000-2 kB]"]), /2 KB\]" to run.*gone/);
  // pytest numbers some rows, so a new one changes the id of each after it.
  assert.equal(after(["f[args0-a]", "f[args1-b]"], ["f[args0-c]", "f[args1-a]", "f[args2-b]"], []), "");
  assert.match(after(["size", "size > a"], ["size", "size > b"], []), /gone/);
  assert.equal(after(["size", "size > 2_KB"], ["size", "size > 2_kB"]), "");
  assert.equal(after(["size > shows 2000 as 2 KB"], ["size > shows 2000 as 2 kB"]), "");
  assert.match(after(["size > refuses no input"], ["size > refuses bad input"]), /gone/);
});
