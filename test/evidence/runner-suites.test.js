import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { isTestOf } from "../../src/evidence/probe/narrow.ts";
import { failureDigest } from "../../src/evidence/tests/digest.ts";
import { readJunit } from "../../src/evidence/tests/junit.ts";
import { matches } from "../../src/evidence/tests/names.ts";
import { pathsIn } from "../../src/evidence/tests/read.ts";
import { judgeRed } from "../../src/evidence/tests/red.ts";
import { runTests } from "../../src/evidence/tests/run.ts";
import { suggestCommands, testCommandProblems } from "../../src/evidence/tests/suggest.ts";
import { resultLine } from "../../src/evidence/tests/wording.ts";
import { bench, green, red, said } from "./bench.js";
import { SUITES } from "./fixtures/suites.js";

/** A suite's project, and a function that plays one of its recorded runs there. */
function replayed(t, runner) {
  const recorded = JSON.parse(
    readFileSync(new URL(`fixtures/suites/${runner.replace(" ", "-")}.json`, import.meta.url)),
  );
  const { root, write } = bench(t, SUITES[runner].files, "replay-");
  const play = (stage) => {
    const { command, exitCode, output, files } = JSON.parse(
      JSON.stringify(recorded[stage]).replaceAll("/project", root),
    );
    const run = async () => {
      write({ ...files, "../output": output });
      return { exitCode, timedOut: false, cut: false, outputFile: `${root}/../output` };
    };
    return runTests({ root, dir: `${root}/../action`, run }, command);
  };
  return { root, play, command: recorded.red.command };
}

function project(t, files) {
  const made = bench(t, files);
  const { read, list } = pathsIn(made.root);
  return {
    ...made,
    suggested: Object.values(suggestCommands(read, list)),
    problems: (command) => testCommandProblems(command, read, list).join(),
  };
}

const manifest = (scripts, more) => JSON.stringify({ scripts, ...more });

for (const [runner, { red: names, hooks, passing = [], old = "old", skipped = "later" }] of Object.entries(SUITES)) {
  test(`${runner}: the suggested command is red only in a test's own body, and then green`, async (t) => {
    const { root, play, command } = replayed(t, runner);
    const { read, list } = pathsIn(root);
    assert.deepEqual(suggestCommands(read, list), { [runner]: command });
    assert.deepEqual(testCommandProblems(command, read, list), []);

    const failing = await play("red");
    const { problems, unconfirmed, weak, ids } = red(failing, names);
    assert.deepEqual([problems, unconfirmed, weak], [[], [], false]);
    for (const name of hooks) assert.match(said(red(failing, [name])), /which is not red|found it skipped/, name);
    for (const name of [old, ...passing]) assert.match(said(red(failing, [name])), /but it passed/, name);
    assert.match(said(red(failing, [skipped])), /found it skipped/);
    assert.notEqual(said(red(failing, [names[0].slice(0, -1)])), "");
    assert.match(said(green(failing, { ids, names })), /to pass, but it failed/);

    const planned = failing.tests.find((each) => matches(each, names[0]));
    const homes = Object.entries(SUITES[runner].files).filter(([path, text]) => isTestOf(planned, path, text));
    assert.ok(homes.some(([, text]) => text.includes(names[0])));

    const digest = failing.digest ?? failing.output;
    assert.match(digest, /0 == 3|0 != 3|expected: <?3|Expected 3|identical to 3|Which is: 0/);
    assert.doesNotMatch(digest, new RegExp(`\\b${old}\\b(?!", )|<testcase|"examples"|org\\.junit`));

    const verdict = green(await play("green"), { ids, names, before: failing });
    assert.deepEqual(verdict.problems, []);
    assert.ok(verdict.preexisting.length > 0);

    // The reports of the last run are still there.
    const broken = await play("broken");
    for (const before of [failing, null])
      assert.match(said(judgeRed(broken, { names, alreadyPassing: [], before })), /not red|no such test/);
    assert.notEqual(said(green(broken, { ids, names, before: failing })), "");
  });
}

test("Gradle: a task that is up to date is named, and its old report is not read", async (t) => {
  const { root, play } = replayed(t, "Gradle");
  const before = await play("green");
  const run = await play("again");
  assert.ok(!run.tests.some(({ name }) => name.includes("starts")));
  assert.match(said(green(run, { before })), /did not run :app:test \(UP-TO-DATE\).*cleanTest/);
  assert.match(testCommandProblems("./gradlew test", pathsIn(root).read, () => []).join(), /up to date.*cleanTest/);
});

test("JUnit 4: an expected exception that does not come is the test's own failure", () => {
  const stack = `java.lang.AssertionError: Expected exception: java.io.IOException
\tat org.junit.internal.runners.statements.ExpectException.evaluate(ExpectException.java:34)`;
  const xml = `<testsuite><testcase name="reads" classname="ex.A"><failure>${stack}</failure></testcase></testsuite>`;
  const [{ status, failedIn }] = readJunit(xml, pathsIn(".")).tests;
  assert.deepEqual([status, failedIn], ["failed", undefined]);
});

test("a script is followed to its runner, and keeps the build before it", (t) => {
  const suggest = (scripts, files) => project(t, { "package.json": manifest(scripts), ...files }).suggested;
  assert.deepEqual(
    suggest({ test: "rollup -c && npm run unit && eslint .", unit: "c8 mocha" }, { "node_modules/.bin/rollup": "" }),
    ["npx --no-install rollup -c && npm run unit -- --reporter=xunit --exit"],
  );
  assert.deepEqual(suggest({ test: "TZ=UTC mocha -w spec" }), [
    "TZ=UTC npx --no-install mocha spec --reporter=xunit --exit",
  ]);
  assert.deepEqual(suggest({ test: "run-s test:*", "test:types": "tsc", "test:only": "mocha", "test:style": "x" }), [
    "npm run test:types && npm run test:only -- --reporter=xunit --exit",
  ]);
  assert.deepEqual(suggest({ test: "npm test" }), []);
});

test("packages with different runners each get their own flags, after the build that they need", (t) => {
  const { suggested } = project(t, {
    "package.json": manifest(
      { test: "turbo run test", build: "turbo run build" },
      { workspaces: ["libs/**", "!libs/old"] },
    ),
    "turbo.json": '{"tasks":{"test":{"dependsOn":["^build"]}}}',
    "libs/a/package.json": manifest({ test: "jest" }),
    "libs/deep/b/package.json": manifest({ test: "node --test" }),
    "libs/old/package.json": manifest({ test: "mocha" }),
  });
  assert.deepEqual(suggested, [
    "npm run build && npm test -w ./libs/a -- --json && (cd libs/deep/b && node --test --test-reporter=tap)",
  ]);
});

test("watch mode in a script or in the settings is named without waiting for the time limit", async (t) => {
  const { tests, problems } = project(t, {
    "package.json": manifest({ test: "npm run unit", unit: "jest --watchAll" }, { workspaces: ["web"] }),
    "web/package.json": manifest({ test: "mocha" }),
    "web/.mocharc.yml": "watch: true\n",
  });
  const run = await tests("npm test");
  assert.equal(resultLine(run), "TESTS_ERROR: watch mode never ends");
  assert.match(said(red(run, ["a"])), /`jest --watchAll` is in watch mode/);
  assert.match(problems("npm test --workspaces"), /\.mocharc\.yml turns watch mode on/);
  for (const line of ["npx vitest watch", "node --watch --test", "dotnet watch test"])
    assert.match(problems(line), /never end/, line);
  for (const line of ["npm run unit -- --watchAll=false", "jest -w 2", "mocha --watch-files a", "node cli.js --watch"])
    assert.equal(problems(line), "", line);
});

test("watch mode that only the output shows is named at the time limit", async (t) => {
  const run = await bench(t).tests("echo ' PASS  Waiting for file changes...'; sleep 60", { timeoutMs: 1500 });
  assert.match(said(green(run)), /because it is in watch mode: "PASS {2}Waiting for file changes/);
});

test("a runner that stays after its report is said to have left something open", async (t) => {
  const run = await replayed(t, "Mocha").play("red");
  assert.match(said(red({ ...run, timedOut: true }, ["adds"])), /printed its report.*left open/);
});

test("each failure keeps its message when the failures alone are too long to show", () => {
  const tests = Array.from({ length: 60 }, (_, n) => ({
    id: `t${n}.`,
    name: `t${n}.`,
    status: "failed",
    failure: `cause ${n}.`,
  }));
  const digest = failureDigest(
    tests.map(({ name, failure }) => `${name} ${failure}\n${"frame\n".repeat(300)}`).join(""),
    { tests, errors: [] },
  );
  assert.deepEqual(
    tests.filter(({ failure }) => !digest.includes(failure)),
    [],
  );
  assert.ok(digest.length < 33_000);
});

test("a failure amid many passes is what the digest keeps", async (t) => {
  const { tests } = bench(t, {
    "a.test.js": `for (let n = 0; n < 200; n++)
      require("node:test")(\`row \${n} \${"long ".repeat(40)}\`, () => { if (n === 100) throw Error("the cause"); });`,
  });
  const { output, digest } = await tests("node --test --test-reporter=tap");
  assert.doesNotMatch(output, /the cause/);
  assert.match(digest, /not ok 101 - row 100.*the cause.*a\.test\.js:2/s);
  assert.ok(digest.length < 1500, digest);
});
