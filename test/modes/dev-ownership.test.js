// The user's things are theirs: their edits, their uncommitted work, their branch and their untouched files.
import assert from "node:assert/strict";
import { chmodSync, cpSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { platform } from "node:process";
import { test } from "node:test";
import { MANUAL } from "../../src/protocol/action.ts";
import { bug } from "../../src/runtime/index.ts";
import { verify } from "../../src/runtime/verify/index.ts";
import { subjectsAt } from "../../src/runtime/verify/subject.ts";
import { play } from "../released/frozen.js";
import { CODE_FILE, codeText, devAgent, TEST_COMMAND, TEST_FILE, testText } from "../support/dev-agent.js";
import { newProject } from "../support/project.js";
import { treeProject } from "../support/tree.js";
import { devSession } from "./dev-session.js";

const OLD = "test/old.test.mjs";
const oldTests = (...names) =>
  `import { test } from "node:test";\n${names.map((name) => `test("${name}", () => {});\n`).join("")}`;
const FILES = { [OLD]: oldTests("first", "second"), [CODE_FILE]: "", "README.md": "# Numbers\n" };
const start = (options) => devSession({ committed: true, files: FILES, ...options });
const copy = (session, which) => readFileSync(new RegExp(`As it ${which}: (.*)`).exec(session.question())[1], "utf8");
const reviews = ({ prompts }) => prompts.filter(({ step }) => step === "review").length;

function sessionText({ root }) {
  const folder = join(root, ".cs-scientist");
  const files = readdirSync(folder, { recursive: true }).map((name) => join(folder, name));
  return files.flatMap((file) => (statSync(file).isFile() ? readFileSync(file, "utf8") : [])).join("\n");
}

async function assertVerifies({ root }) {
  assert.deepEqual((await verify(subjectsAt(root)[0], {})).problems, []);
}

test("the user's edit to a test during the run is asked about, kept, and never given to a worker to undo", async () => {
  const session = await start();
  await session.go("code");
  session.write(OLD, oldTests("first", "third"));
  await session.go();
  assert.match(session.question(), /test\/old\.test\.mjs was changed, and it is frozen/);
  assert.deepEqual([copy(session, "was"), copy(session, "is")], [FILES[OLD], oldTests("first", "third")]);
  await session.answer("mine");
  await session.go();
  assert.equal(session.state().memory.failure, null);
  assert.equal(session.read(OLD), oldTests("first", "third"));
  assert.equal(session.caveats(), "edited by the user: second");
  assert.doesNotMatch(session.review(), /"third"/);
  assert.match(session.review(), /Edited by the user meanwhile.*test\/old\.test\.mjs/);
  await assertVerifies(session);
});

test("a frozen test that the user did not change goes back to the worker, and one that the worker admits to is copied first", async () => {
  const weakened = testText(1).replace("8)", "8 || 0)");
  const session = await start({
    edits: {
      code: (work) =>
        Object.assign(work, {
          files: { ...work.files, [TEST_FILE]: weakened },
          result: { status: "done", changed: [] },
        }),
    },
  });
  await session.go();
  await session.answer("worker");
  await session.go("iterate");
  assert.match(session.failure(), /numbers\.test\.mjs changed after it was frozen/);

  const admitted = await start({ edits: { code: ({ files }) => Object.assign(files, { [TEST_FILE]: weakened }) } });
  await admitted.go("iterate");
  const [, kept] = /As changed, it is kept in ([^"]+)"/.exec(admitted.read(admitted.file("journal.jsonl")));
  assert.equal(readFileSync(kept, "utf8"), weakened);
});

test("uncommitted work that a worker drops is noticed, and can be put back byte for byte", async () => {
  const draft = "# Numbers\r\n\r\nA paragraph that took an hour.\r\n";
  const code = (_work, _action, { git, remove }) => [git("checkout", "README.md"), remove("logo.png")];
  const session = await start({ edits: { code } });
  session.edit({ "README.md": draft, "logo.png": "\0\x01image" });
  await session.go();
  assert.match(
    session.question(),
    /README\.md was changed, and work of yours that was not committed is gone[\s\S]*logo\.png was deleted/,
  );
  await session.answer("restore");
  await session.go();
  assert.deepEqual(
    [session.read("README.md"), session.read("logo.png"), session.caveats()],
    [draft, "\0\x01image", ""],
  );
  assert.doesNotMatch(sessionText(session), /took an hour/);
});

test("a planned file that is written over the user's uncommitted lines is asked about, and the outcome says where they are", async () => {
  const session = await start();
  session.write(CODE_FILE, "export const PI = 3.14;\n");
  await session.go();
  assert.equal(copy(session, "was"), "export const PI = 3.14;\n");
  await session.answer("worker");
  await session.go();
  assert.equal(session.caveats(), `uncommitted work removed: ${CODE_FILE}`);
  assert.match(session.summary(), /removed uncommitted work.*\n.*numbers\.mjs`: a copy is in /);
});

for (const committed of [true, false]) {
  test(`${committed ? "with" : "without"} git, no untouched file enters the session's folder, whenever the user writes it`, async () => {
    const session = await start({ committed });
    session.write("diary.txt", "PRIVATE from before\n");
    await session.go("code");
    session.write("letter.txt", "PRIVATE from meanwhile\n");
    await session.go();
    await session.answer("mine");
    await session.go("review");
    session.write("letter.txt", "PRIVATE, and longer now\n");
    await session.go();
    assert.equal(session.caveats(), "");
    assert.equal(reviews(session), 1);
    assert.doesNotMatch(sessionText(session), /PRIVATE/);
  });
}

test("an edit under the last review is verified and reviewed again", async () => {
  const session = await start();
  await session.go("review");
  session.write(CODE_FILE, codeText(1).replace("* 2", "* 3"));
  await session.go();
  assert.equal(session.state().step, "whose");
  await session.answer("mine");
  await session.go("iterate");
  assert.match(session.failure(), /double gives twice its input/);

  const harmless = await start();
  await harmless.go("review");
  harmless.write(CODE_FILE, `// Checked.\n${codeText(1)}`);
  await harmless.go();
  await harmless.answer("mine");
  await harmless.go();
  assert.equal(reviews(harmless), 2);
  assert.match(harmless.review(), /^\+\/\/ Checked\./m);
  assert.equal(harmless.caveats(), `edited by the user: ${CODE_FILE}`);
  await assertVerifies(harmless);
});

test("a stash under the last review is noticed, and once it is put back the review stands", async () => {
  const session = await start();
  await session.go("review");
  session.git("stash", "--include-untracked", "--", "src", "test");
  await session.go();
  assert.equal(session.state().outcome, null);
  await session.answer("restore");
  await session.go();
  assert.deepEqual([session.read(CODE_FILE), session.read(TEST_FILE)], [codeText(1), testText(1)]);
  assert.deepEqual([session.caveats(), reviews(session)], ["", 1]);
});

test("another branch stops the work until the person has spoken; a commit on the same one does not", async () => {
  const session = await start();
  session.git("branch", "-m", "trunk");
  await session.go("code");
  session.git("checkout", "-b", "other");
  await session.go();
  assert.match(session.question(), /began on trunk, and the project is now on other/);
  await session.answer("retry");
  await session.go();
  await session.answer("continue");
  await session.go("review");
  session.git("add", "src", "test");
  session.git("commit", "-m", "Work so far");
  await session.go();
  assert.equal(session.caveats(), "the branch changed from trunk to other");
});

test("what the user changes while they read the plan is theirs, and the baseline is taken again", async () => {
  const session = await start({ depth: "standard" });
  await session.go("confirm");
  session.write(OLD, oldTests("first"));
  await session.go();
  assert.equal(session.caveats(), "");
  assert.doesNotMatch(session.review(), /old\.test/);
});

test("a project that is moved half way goes on, with the whole diff", async () => {
  const session = await start({ committed: false, files: { [CODE_FILE]: "// To be written.\n" } });
  await session.go("code");
  const moved = newProject();
  cpSync(session.root, moved.root, { recursive: true });
  const place = { ...session.place, root: moved.root };
  assert.equal((await play({ ...moved, place, agent: devAgent() })).outcome, `SUCCESS:${place.id}`);
  assert.match(sessionText(moved), /^-\/\/ To be written\./m);
});

/** The user writes `path` under the tests' worker and says so. Then the code's worker does `act`, and does not list it. */
async function afterMine(path, text, act) {
  const files = { ...FILES, "lib/deep.mjs": "export const A = 1;\n" };
  const session = await start({ files, edits: { code: (_work, _action, project) => act(project) } });
  await session.go("tests");
  session.write(path, text);
  await session.go();
  await session.answer("mine");
  await session.go();
  return session;
}

test("a file that the user is at work on is not theirs whatever happens to it next", async () => {
  const draft = "# Numbers\n\nA paragraph that took an hour.\n";
  const dropped = await afterMine("README.md", draft, ({ git }) => git("checkout", "README.md"));
  assert.equal(dropped.state().step, "whose");
  assert.equal(copy(dropped, "was"), draft);

  const code = "export const A = 2;\n";
  const slipped = await afterMine("lib/deep.mjs", code, ({ write }) => write("lib/deep.mjs", `${code}hack();\n`));
  assert.equal(slipped.state().step, "whose");

  const longer = await afterMine("README.md", draft, ({ write }) => write("README.md", `${draft}And one more.\n`));
  assert.equal(longer.caveats(), "");
});

test("uncommitted work that a worker moves to another file is not lost", async () => {
  const draft = "export const PI = 3.14;\n";
  const tests = ({ files }) => Object.assign(files, { "src/constants.mjs": draft });
  const session = await start({ edits: { tests } });
  session.write(CODE_FILE, draft);
  await session.go();
  assert.equal(session.state().step, "end");
  assert.equal(session.caveats(), "");
});

test("what a submodule has committed is not uncommitted work", async () => {
  const project = treeProject({ "src/numbers.mjs": "throw new Error('To be written');\n", "README.md": "" });
  for (const place of ["src", "."])
    for (const args of [["init"], ["add", "-A"], ["commit", "-m", "start"]]) project.git("-C", place, ...args);
  const session = await devSession({ project });
  await session.go();
  assert.equal(session.state().step, "end");
  assert.equal(session.caveats(), "");
});

test("an ignored file that a worker deletes is named, unless it is a product", async () => {
  const code = (_work, _action, { remove }) => ["notes", "dist", "run.log"].map(remove);
  const files = { ...FILES, "package.json": "{}", ".gitignore": "notes/\ndist/\n*.log\n" };
  const session = await start({ files, edits: { code } });
  session.edit({ "notes/ideas.md": "An idea.\n", "dist/a.js": "", "run.log": "" });
  await session.go();
  assert.equal(session.caveats(), "ignored files deleted: notes/");
});

for (const [what, change] of [
  ["an ignored file", ({ write }) => write("built/tool.sh", "exit 1\n")],
  ["a file's mode", ({ root }) => chmodSync(join(root, "run"), 0o644)],
]) {
  test(`the verifier runs again when ${what} changes under the last review`, {
    skip: platform === "win32",
  }, async () => {
    const brief = ({ result }) => Object.assign(result.scope.verifier, { checks: ["./run"] });
    const files = { ...FILES, ".gitignore": "built/\n", "built/tool.sh": "", run: "#!/bin/sh\nsh built/tool.sh\n" };
    const session = await start({ files, edits: { brief } });
    chmodSync(join(session.root, "run"), 0o755);
    await session.go("review");
    change(session);
    await session.go("iterate");
    assert.equal(session.state().outcome, null);
    assert.match(session.failure(), /\.\/run failed/);
  });
}

test("an editor's own ignored files cost no second review", async () => {
  const review = (_work, { id }, { write }) => write(".idea/workspace.xml", id);
  const session = await start({ files: { ...FILES, ".gitignore": ".idea/\n" }, edits: { review } });
  await session.go();
  assert.deepEqual([session.caveats(), reviews(session)], ["", 1]);
});

test("a bug's fix may rewrite what the session wrote, although nobody has committed it", async () => {
  const session = await start({
    edits: { code: ({ files }) => Object.assign(files, { [CODE_FILE]: `// Doubles only.\n${codeText(1)}` }) },
  });
  await session.go();
  await bug(session.place, "Halving is missing.", MANUAL);
  Object.assign(session.edits, {
    brief: ({ result }) => Object.assign(result.plan.tasks[0].tests[0], { name: "halve gives half its input" }),
    tests: ({ files }) => Object.assign(files, { [TEST_FILE]: testText(2), [CODE_FILE]: codeText(1, 2) }),
    code: ({ files }) => Object.assign(files, { [CODE_FILE]: codeText(2) }),
  });
  await session.go();
  assert.equal(session.state().outcome, `SUCCESS:${session.place.id}`);
});

test("nobody is asked about a lockfile or a generated file that the test command brings up to date", async () => {
  const build = `import { readFileSync, writeFileSync } from "node:fs";
    const code = readFileSync("${CODE_FILE}", "utf8");
    writeFileSync("bundle.mjs", code);
    if (readFileSync("Cargo.lock", "utf8") !== code) writeFileSync("Cargo.lock", code);\n`;
  const files = { ...FILES, "build.mjs": build, "bundle.mjs": "", "Cargo.lock": "" };
  const session = await start({ files, tasks: 2, command: `node build.mjs && ${TEST_COMMAND}` });
  await session.go();
  assert.equal(session.state().step, "end");
  assert.equal(session.caveats(), "");
  assert.match(session.review(), /bundle\.mjs: not in the plan/);
});

test("a file that becomes ignored is not taken for deleted", async () => {
  const session = await start({
    edits: { code: ({ files }) => Object.assign(files, { ".gitignore": "diary.txt\n" }) },
  });
  session.write("diary.txt", "PRIVATE\n");
  await session.go();
  assert.equal(session.state().step, "end");
  assert.equal(session.caveats(), "");
  assert.doesNotMatch(sessionText(session), /PRIVATE/);
});

test("an ignored file that a worker uncovers or lists stays out of the session, unless a worker wrote it", async () => {
  const tests = (_work, _action, { write }) => write("made.txt", "by a worker\n");
  const code = (work) => {
    work.files[".gitignore"] = "local.json\n";
    work.result.changed = [".gitignore", "local.json", "made.txt"];
  };
  const session = await start({ files: { ...FILES, ".gitignore": "*.txt\nlocal.json\n" }, edits: { tests, code } });
  session.edit({ "diary.txt": "PRIVATE\n", "local.json": '"PRIVATE too"\n' });
  await session.go();
  assert.equal(session.caveats(), "");
  assert.match(session.review(), /^\+by a worker$/m);
  assert.doesNotMatch(sessionText(session), /PRIVATE/);
});

test("a script that is put back can be run again", { skip: platform === "win32" }, async () => {
  const session = await start({ edits: { code: (_work, _action, { remove }) => remove("deploy") } });
  session.write("deploy", "#!/bin/sh\necho deployed\n");
  chmodSync(join(session.root, "deploy"), 0o755);
  await session.go();
  await session.answer("restore");
  await session.go("green");
  assert.ok(statSync(join(session.root, "deploy")).mode & 0o100);
});
