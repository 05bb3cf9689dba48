import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { CODE_FILE, TEST_FILE } from "../support/dev-agent.js";
import { newProject } from "../support/project.js";
import { devSession } from "./dev-session.js";

function assertFirstTry(session) {
  assert.equal(
    session.state().outcome,
    `SUCCESS:${session.place.id}`,
    session.state().memory.failure && session.failure(),
  );
  assert.equal(session.state().memory.failure, null);
}

test("a formatter may rewrite a frozen test, and a task may add a dependency", async () => {
  const files = {
    "package.json": '{ "name": "app", "type": "module" }\n',
    "vendor/two/package.json": '{ "name": "two", "version": "1.0.0", "type": "module", "main": "index.js" }',
    "vendor/two/index.js": "export default 2;\n",
    "format.cjs": `const fs = require("fs"), f = "${TEST_FILE}";
      if (fs.existsSync(f)) fs.writeFileSync(f, fs.readFileSync(f, "utf8").replaceAll('"', "'").replace(/;+$/gm, ";"));`,
  };
  const install =
    "npm install --offline --no-audit --no-fund --no-update-notifier --cache node_modules/.cache ./vendor/two";
  const edits = {
    brief({ result }) {
      result.scope.formatter = "node format.cjs";
      result.plan.tasks[0].setup = [install];
    },
    code({ files }, _action, session) {
      assert.match(session.read(TEST_FILE), /'node:test'/);
      files[CODE_FILE] = 'import two from "two";\nexport const double = (n) => n * two;\n';
      files[TEST_FILE] = session.read(TEST_FILE).replaceAll(";", ";;");
      files["package.json"] = JSON.stringify({ ...JSON.parse(session.read("package.json")), description: "Doubles" });
    },
  };
  const session = await devSession({ files, edits });
  await session.go("confirm");
  for (const command of [install, "node format.cjs"]) assert.ok(session.question().includes(command), command);
  await session.go();
  assertFirstTry(session);
  assert.equal(JSON.parse(session.read("package.json")).dependencies.two, "file:vendor/two");
});

test("a flake and an old failure are named in the outcome, to the critic and first in the summary, and uncommitted work survives", async () => {
  const project = newProject({
    ".gitignore": "trip\n",
    "notes.txt": "committed\n",
    "test/old.test.mjs": `import { existsSync, rmSync } from "node:fs";
      import { test } from "node:test";
      test("long broken", () => { throw new Error("broken"); });
      test("now and then", () => { if (existsSync("trip")) { rmSync("trip"); throw new Error("flake"); } });`,
  });
  const git = (...args) =>
    spawnSync("git", ["-c", "user.name=t", "-c", "user.email=t@example.com", ...args], {
      cwd: project.root,
      encoding: "utf8",
    }).stdout;
  git("init");
  git("add", ".");
  git("commit", "-m", "Start");
  project.write("notes.txt", "staged\n");
  git("add", "notes.txt");
  project.write("notes.txt", "not staged\n");
  project.write("draft.txt", "untracked\n");
  const history = () => git("log", "--all", "--oneline") + git("diff", "--cached");
  const before = history();
  assert.match(before, /Start[\s\S]*\+staged/);

  const session = await devSession({ project, edits: { code: (_work, _action, { write }) => write("trip", "") } });
  await session.go();
  assert.equal(session.state().memory.failure, null);
  assert.equal(session.caveats(), "still failing: long broken; flaky: now and then");
  const summary = session.read(session.file("summary.md"));
  assert.match(
    summary,
    /^# .*\n\n## Before you rely on it\n\n- These failed before.*\n {2}- `long broken`.*\n- These failed and then.*\n {2}- `now and then`/,
  );
  assert.match(session.review(), /C\d: Nothing listed as still failing[\s\S]*- long broken[\s\S]*- now and then/);
  assert.doesNotMatch(summary, /notes\.txt|draft\.txt/);
  assert.deepEqual(
    [project.read("notes.txt"), project.read("draft.txt"), history()],
    ["not staged\n", "untracked\n", before],
  );
});

test("Rust's inline tests are frozen while the code beside them changes", {
  skip: spawnSync("cargo", ["--version"]).status !== 0,
}, async () => {
  const lib = (body, expected = 8) =>
    `pub fn double(n: i32) -> i32 { ${body} }\n\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn doubles() { assert_eq!(super::double(4), ${expected}); }\n}\n`;
  const writes = (text) => (work) => Object.assign(work, { files: { "src/lib.rs": text } });
  const session = await devSession({
    files: { "Cargo.toml": '[package]\nname = "numbers"\nversion = "0.1.0"\nedition = "2021"\n', "src/lib.rs": "" },
    command: "cargo test --offline --lib",
    edits: {
      brief: ({ result }) =>
        Object.assign(result.plan.tasks[0], {
          files: ["src/lib.rs"],
          tests: [{ name: "doubles", file: "src/lib.rs", asserts: "4 gives 8" }],
        }),
      tests: writes(lib("n")),
      code: writes(lib("n", 4)),
      iterate: writes(lib("n * 2")),
    },
  });
  await session.go();
  assert.match(session.failure(), /src\/lib\.rs/);
  assert.deepEqual(session.trail.slice(-7), ["code", "green", "iterate", "green", "verify", "review", "current"]);
  assert.equal(session.state().outcome, `SUCCESS:${session.place.id}`);
});

test("a missing runner and a hanging command stop at the baseline, before any edit", async () => {
  const files = { ".cs-scientist/config.json": '{ "limits": { "command_seconds": 1 } }' };
  const cases = [
    [{ command: "no-such-runner --tap" }, /no-such-runner/],
    [{ command: 'node -e "setInterval(() => {}, 99)"', files }, /limits\.command_seconds/],
  ];
  for (const [options, cause] of cases) {
    const session = await devSession(options);
    await session.go();
    assert.equal(session.state().step, "brief.baseline.failed");
    assert.match(session.question(), cause);
    assert.equal(session.has(TEST_FILE), false);
    await session.answer("revise");
    assert.match(await session.prompt(), cause);
  }
});

test("with no tests, a person's check ends the work and verifies nothing", async () => {
  const brief = ({ result }) => {
    result.scope.verifier = { level: 4, by_person: ["The module reads well."] };
    result.plan.tasks[0].tests = [];
  };
  const session = await devSession({ edits: { brief }, yes: true });
  await session.go();
  assertFirstTry(session);
  assert.equal(session.trail.at(-2), "?VERIFY");
  assert.match(session.read(session.file("summary.md")), /Checked by the user: The module reads well\./);
  assert.match(session.read(session.file("knowledge_base.md")), /\[HYPOTHESIS: R1\]/);
});
