import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { judgeGreen } from "../../src/evidence/tests/green.ts";
import { readOutput } from "../../src/evidence/tests/read.ts";
import { merge } from "../../src/evidence/tests/report.ts";
import { resultLine } from "../../src/evidence/tests/wording.ts";
import { PATHS } from "./parsers/readers.js";
import { soup } from "./parsers/text.js";
import { holds } from "./seeded.js";

const xml = (text) => text.replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`);
const goEvent = (Action, Test) => JSON.stringify({ Action, Package: "p", Test });

/** Each writes its report as lines, between which a test's own output may fall. */
const WRITERS = {
  tap: (tests) => [
    "TAP version 13",
    ...tests.map(
      ({ name, status }, at) =>
        `${status === "failed" ? "not ok" : "ok"} ${at + 1} - ${name.replace(/[\\#]/g, "\\$&")}${status === "skipped" ? " # SKIP" : ""}`,
    ),
    `1..${tests.length}`,
  ],
  junit: (tests) => [
    `<testsuites><testsuite name="s">${tests
      .map(
        ({ name, status }) =>
          `<testcase name="${xml(name)}">${{ failed: "<failure/>", skipped: "<skipped/>" }[status] ?? ""}</testcase>`,
      )
      .join("")}</testsuite></testsuites>`,
  ],
  go: (tests) => [
    ...tests.flatMap(({ name, status }) => [goEvent("run", name), goEvent(status.slice(0, 4), name)]),
    goEvent(tests.some(({ status }) => status === "failed") ? "fail" : "pass"),
  ],
  cargo: (tests) => [
    `running ${tests.length} tests`,
    ...tests.map(
      ({ status }, at) => `test t${at} ... ${{ passed: "ok", failed: "FAILED", skipped: "ignored" }[status]}`,
    ),
    `test result: ${tests.some(({ status }) => status === "failed") ? "FAILED" : "ok"}. 0 measured`,
  ],
  unittest(tests) {
    const word = { passed: "ok", failed: "FAIL", skipped: "skipped 'why'" };
    const blocks = tests.flatMap(({ status }, at) =>
      status === "failed" ? `${"=".repeat(70)}\nFAIL: t${at} (a.T)\n${"-".repeat(70)}\nAssertionError` : [],
    );
    return [
      ...tests.map(({ status }, at) => `t${at} (a.T) ... ${word[status]}`),
      ...blocks,
      `Ran ${tests.length} tests in 0.1s\n\n${blocks.length > 0 ? `FAILED (failures=${blocks.length})` : "OK"}`,
    ];
  },
  jest: (tests) => [
    JSON.stringify({
      numFailedTestSuites: 0,
      testResults: [
        {
          name: "a.test.js",
          assertionResults: tests.map(({ name, status }) => ({ ancestorTitles: [], title: name, status })),
        },
      ],
    }),
  ],
};

const name = soup(["ok", " # SKIP", " # TODO", " ... ok", "<skipped/>", '"Action":"pass"', "a.test.js"], 4).map(
  (text) => `t ${text.toWellFormed().replace(/\p{Cc}/gu, " ")} z`,
);
const testsOf = (...statuses) =>
  fc.array(fc.record({ name, status: fc.constantFrom(...statuses) }), { minLength: 1, maxLength: 4 });
const format = fc.constantFrom(...Object.keys(WRITERS));
const failing = fc
  .tuple(testsOf("passed"), testsOf("failed"), fc.nat())
  .map(([passed, [failed], at]) => passed.toSpliced(at % (passed.length + 1), 0, failed));

/** The exit code is 0 throughout, as after `| tee` or `|| true`: only the report can tell. */
async function runOf(output) {
  const found = await readOutput(output, PATHS);
  return { command: "test", exitCode: 0, timedOut: false, output, format: found[0]?.format ?? null, ...merge(found) };
}

async function assertNotPassing(output) {
  const run = await runOf(output);
  assert.doesNotMatch(resultLine(run), /^TESTS_PASSED/, output);
  const expected = {
    ids: [],
    names: [],
    before: { tests: [], errors: [], format: "tap" },
    removed: [],
    narrower: false,
  };
  assert.notDeepEqual(judgeGreen(run, expected).problems, [], output);
}

test("a test report is read with the statuses that it was written with", (t) =>
  holds(
    t,
    300,
    fc.asyncProperty(format, testsOf("passed", "failed", "skipped"), async (kind, tests) => {
      const run = await runOf(`${WRITERS[kind](tests).join("\n")}\n`);
      assert.deepEqual([run.format, run.errors], [kind, []]);
      assert.deepEqual(
        run.tests.map(({ status }) => status),
        tests.map(({ status }) => status),
      );
    }),
  ));

test("nothing that tests print makes a failing report read as passing", (t) => {
  const passing = fc.tuple(format, testsOf("passed")).map(([kind, tests]) => WRITERS[kind](tests));
  const printed = fc.oneof(
    passing.map((lines) => lines.join("\n")),
    passing.chain((lines) => fc.constantFrom(...lines)),
    fc.constantFrom("1..1", "ok", "  ---", "  ...", "# Subtest: a", "running 0 tests", "<testsuite>", "<?xml"),
  );
  const additions = fc.array(fc.tuple(fc.noBias(fc.nat()), printed), { maxLength: 2 });
  return holds(
    t,
    1000,
    fc.asyncProperty(format, failing, additions, (kind, tests, added) => {
      const lines = added.reduce(
        (all, [at, text]) => all.toSpliced(at % (all.length + 1), 0, text),
        WRITERS[kind](tests),
      );
      return assertNotPassing(`${lines.join("\n")}\n`);
    }),
  );
});

test("a failing report that is cut short anywhere does not read as passing", (t) =>
  holds(
    t,
    500,
    fc.asyncProperty(format, failing, fc.noBias(fc.nat()), (kind, tests, at) => {
      const whole = WRITERS[kind](tests).join("\n");
      return assertNotPassing(whole.slice(0, at % whole.length));
    }),
  ));
