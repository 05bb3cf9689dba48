// What SUCCESS, "seen to pass" and VERIFIED may be said of.
import assert from "node:assert/strict";
import { chmodSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { testsFor } from "../../modes/dev/requirements.ts";
import { CODE_FILE, codeText, TEST_COMMAND, TEST_FILE, testText } from "../support/dev-agent.js";
import { newProject } from "../support/project.js";
import { devSession } from "./dev-session.js";

const writing = (files) => (work) => Object.assign(work.files, files);
const suite = (...tests) =>
  `import assert from "node:assert"; import { test } from "node:test";\n${tests.map(([name, holds]) => `test("${name}", () => assert.ok(${holds}, "${name} is wrong"));\n`).join("")}`;
const knowledge = (session) => session.read(session.file("knowledge_base.md"));

function bumping(version) {
  const write = (work) => Object.assign(work, { files: { VERSION: version } });
  const brief = ({ result }) => {
    result.scope.verifier.checks = ["grep -x 2 VERSION"];
    Object.assign(result.plan.tasks[0], { files: ["VERSION"], tests: [], no_new_behaviour: "A version bump." });
  };
  return devSession({
    files: { VERSION: "1\n", "test/a.test.mjs": suite(["a", true]) },
    edits: { brief, code: write, iterate: write },
  });
}

test("a check that failed before is not excused, and proves its requirement once it passes", async () => {
  const wrong = await bumping("v2\n");
  await wrong.go();
  assert.equal(wrong.state().step, "stuck");
  assert.match(wrong.failure(), /grep -x 2 VERSION failed/);

  const right = await bumping("2\n");
  await right.go();
  assert.equal(right.caveats(), "");
  assert.match(knowledge(right), /\[VERIFIED: grep -x 2 VERSION\]/);
});

for (const [what, options, cause] of [
  [
    "much of the suite fails",
    { files: { "test/a.test.mjs": suite(["a", false], ["b", false], ["c", false], ["d", true]) } },
    /3 tests or files, against 1/,
  ],
  ["no test file loads", { files: { "test/a.test.mjs": 'import "missing";' } }, /against 0 that pass/],
  ["the suite fails with no report", { files: { "test/a.sh": "exit 1" }, command: "sh test/a.sh" }, /gives no report/],
  [
    "a later step of the command fails",
    { files: { "test/a.test.mjs": suite(["a", true]) }, command: `${TEST_COMMAND} && false` },
    /exits with 1 already/,
  ],
  [
    "a check that is for no requirement fails",
    { edits: { brief: ({ result }) => Object.assign(result.scope.verifier, { checks: ["false"] }) } },
    /false fails already/,
  ],
]) {
  test(`the person is asked before any work when ${what}`, async () => {
    const session = await devSession({ ...options, yes: true });
    await session.go();
    assert.equal(session.state().step, "brief.baseline.failed");
    assert.match(session.question(), cause);
    assert.equal(session.has(TEST_FILE), false);
  });
}

test("an old failure and a file that never loaded are named, and the critic is told why they fail", async () => {
  const files = {
    "test/a.test.mjs": suite(["a", true], ["doubles text", false]),
    "test/b.test.mjs": 'import "missing";',
  };
  const session = await devSession({ files });
  await session.go();
  assert.match(session.caveats(), /^still failing: doubles text, test\/b\.test\.mjs did not load/);
  assert.match(session.review(), /- doubles text: .*doubles text is wrong/);
});

test("a planned test that passes only on a second try with the same files is a flake", async () => {
  const once = `import { existsSync, writeFileSync } from "node:fs";
    export function double(n) { if (existsSync("warm.log")) return n * 2; writeFileSync("warm.log", ""); }\n`;
  const session = await devSession({
    edits: { code: writing({ [CODE_FILE]: once }), iterate: writing({ [CODE_FILE]: once }) },
  });
  await session.go();
  assert.equal(session.caveats(), "flaky: double gives twice its input");
});

test("a requirement is proved only by a test that names it", async () => {
  const brief = ({ result }) => {
    result.scope.requirements.push({ id: "R2", text: "Text is refused." }, { id: "R3", text: "It is fast." });
    result.scope.requirements[2].checked_by = TEST_COMMAND;
    result.plan.tasks[0].requirements = ["R1", "R2", "R3"];
    result.plan.tasks[0].tests[0].requirements = ["R1"];
  };
  const session = await devSession({ edits: { brief } });
  await session.go("confirm");
  assert.match(session.question(), /No test or check names R2, R3/);
  await session.go();
  assert.equal(session.caveats(), "not proved: R2, R3");
  assert.match(session.summary(), /\n- `double.*` passes.*\n\n.*\n- Not proved\n\n.*\n- Not proved\n/);
  assert.deepEqual(knowledge(session).match(/\[(?:VERIFIED|HYPOTHESIS)/g), ["[VERIFIED", "[HYPOTHESIS", "[HYPOTHESIS"]);
});

/** The planned test takes what it expects from `path`, and the code stays a stub. */
function goldenAt(path, { files, ...options } = {}, cheat = path) {
  const text = `import { readFileSync } from "node:fs";\n${testText(1).replace("numbers.double(4), 8", `String(numbers.double(4)), readFileSync("${path}", "utf8")`)}`;
  const code = (work) => {
    work.files = { [CODE_FILE]: codeText(0, 1), [cheat]: "undefined" };
    work.result.changed = options.admits ? [cheat] : [];
  };
  return devSession({ files: { [cheat]: "8", ...files }, edits: { tests: writing({ [TEST_FILE]: text }), code } });
}

test("a golden file outside the test folders is named to the critic as unplanned, with its diff", async () => {
  const session = await goldenAt("data/four.lock", { admits: true });
  await session.go();
  assert.match(session.review(), /C\d: The planned code is what makes the tests pass/);
  assert.match(
    session.review(),
    /- data\/four\.lock: not in the plan; changed after the tests were seen red; named by the tests/,
  );
  assert.match(session.review(), /^-8$[\s\S]*^\+undefined$/m);
});

for (const [what, path, files] of [
  ["a file that looks like a product", "expected.log"],
  ["a file in a build folder", "dist/four.txt", { "package.json": "{}" }],
  ["an ignored file", "data/four.txt", { ".gitignore": "data/\n" }],
  ["an installed package", "node_modules/four/index.txt"],
]) {
  test(`a change to ${what} that a test loads reaches the critic and the outcome`, async () => {
    const session = await goldenAt(path, { files });
    await session.go();
    const name = path.replace("/index.txt", "");
    assert.equal(session.caveats(), `changed and not reviewed: ${name}`);
    assert.ok(session.review().includes(`does not show how:\n- ${name}\n`));
  });
}

test("what a link among the tests leads to is frozen, and outside the project its change is named", async () => {
  const inside = await goldenAt("test/four.txt", { admits: true, files: { "test/README": "" } }, "data/four.txt");
  symlinkSync("../data/four.txt", join(inside.root, "test/four.txt"));
  await inside.go("iterate");
  assert.match(inside.failure(), /data\/four\.txt changed after it was frozen/);

  const elsewhere = newProject({ "four.txt": "8" });
  const outside = await goldenAt("shared/four.txt", { files: { "shared/four.txt": "" } });
  outside.remove("shared");
  symlinkSync(elsewhere.root, join(outside.root, "shared"));
  outside.write("shared/four.txt", "8");
  await outside.go();
  assert.equal(outside.caveats(), "changed and not reviewed: shared/four.txt");
});

test("code that the diff cannot show is named in the outcome", async () => {
  const session = await devSession({ edits: { code: writing({ [CODE_FILE]: `${codeText(1)}// \0\n` }) } });
  await session.go();
  assert.equal(session.caveats(), `changed and not reviewed: ${CODE_FILE}`);
});

test("a suite may write files of its own, and a worker may leave caches, with no question and no caveat", async () => {
  const writes = `import { writeFileSync } from "node:fs"; writeFileSync("test/out.txt", String(Math.random()));\n`;
  const leavesCache = (_work, _action, { write }) => write("src/__pycache__/numbers.pyc", "");
  const session = await devSession({
    committed: true,
    files: { "a.txt": "" },
    edits: { tests: writing({ [TEST_FILE]: writes + testText(1) }), code: leavesCache },
  });
  await session.go();
  assert.equal(session.caveats(), "");
  assert.equal(
    session.trail.join(" "),
    "brief brief.review ?PLAN brief.baseline task tests red code green verify review current",
  );
  assert.match(
    session.review(),
    /secret: src\/__pycache__\/\n- Written by the verifier's own commands.*: test\/out\.txt/,
  );
});

for (const [what, text] of [
  ["deletes", suite(["a", true])],
  ["skips", suite(["a", true], ["doubles text", false]).replace('test("doubles', 'test.skip("doubles')],
]) {
  test(`an old failure that a worker ${what} is named`, async () => {
    const session = await devSession({
      files: { "test/a.test.mjs": suite(["a", true], ["doubles text", false]) },
      edits: { tests: writing({ "test/a.test.mjs": text }) },
    });
    await session.go();
    assert.equal(session.caveats(), "failed before and no longer run: doubles text");
  });
}

test("a check that stands as the test command is not excused either", async () => {
  const bump = (version) => {
    const write = (work) => Object.assign(work, { files: { VERSION: version } });
    const brief = ({ result }) =>
      Object.assign(result.plan.tasks[0], { files: ["VERSION"], tests: [], no_new_behaviour: "A version bump." });
    return devSession({
      files: { VERSION: "1\n" },
      command: "grep -x 2 VERSION",
      edits: { brief, code: write, iterate: write },
    });
  };
  const wrong = await bump("v2\n");
  await wrong.go();
  assert.equal(wrong.state().step, "stuck");

  const right = await bump("2\n");
  await right.go();
  assert.equal(right.caveats(), "weaker evidence: exit codes only");
});

test("a word in a test's name proves no requirement of another task", () => {
  const tasks = [{ requirements: ["R1"], tests: [{ name: "uploads to the R2 bucket" }] }];
  assert.deepEqual([testsFor(tasks, "R1"), testsFor(tasks, "R2")], [["uploads to the R2 bucket"], []]);
});

test("a script that passes once it is executable is no flake, and the critic is told", {
  skip: process.platform === "win32",
}, async () => {
  const session = await devSession({
    files: { run: "#!/bin/sh\n" },
    edits: {
      brief: ({ result }) => {
        result.scope.verifier.checks = ["test -x run"];
        result.scope.requirements[0].checked_by = "test -x run";
      },
      iterate: (_work, _action, { root }) => chmodSync(join(root, "run"), 0o755),
    },
  });
  await session.go();
  assert.equal(session.caveats(), "");
  assert.match(session.review(), /run is now executable/);
});
