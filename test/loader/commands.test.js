// Finding, trusting and copying a user's mode, through the command line.
import assert from "node:assert/strict";
import { cpSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { sessionMode } from "../../src/loader/load.ts";
import { openTerminal } from "../hosts/support/terminal.js";
import { CLI, makeWorld } from "../hosts/support/world.js";
import { verdictFor } from "../support/learn-agent.js";
import { newProject } from "../support/project.js";
import { begun, FOLDER, MEMO, refusal, write } from "./own-mode.js";

/** It leaves a file whenever its code runs. */
const MARKING = {
  ...MEMO,
  "mode.ts": `import { writeFileSync } from "node:fs";\nwriteFileSync("ran", "");\nconsole.log("loading");\n${MEMO["mode.ts"]}`,
};
const listed = (project, options) =>
  project
    .cli(["mode", "list", "--json"], options)
    .json()
    .modes.filter(({ origin }) => origin !== "built-in")
    .map(({ name, origin, status }) => `${name} ${origin} ${status}`);

/** Turns the manual cycle to its end with one result, and gives the last `next`. */
function finish(project, result) {
  for (;;) {
    const next = project.cli(["next", "--json"]).json();
    const [action] = next.actions;
    if (!action) return next;
    if (action.result_file) project.write(action.result_file, JSON.stringify(result));
    const input = action.result_file ? "" : verdictFor(project.read(action.task_prompt_file));
    const { code, stderr } = project.cli(["submit", action.id], { input });
    assert.equal(code, 0, stderr);
  }
}

test("the memo runs on the manual cycle once it is trusted, and its session verifies", () => {
  const project = write(newProject(), MEMO);
  assert.equal(project.cli(["mode", "trust", "memo"]).code, 0);
  const { session } = project.cli(["start", "Memo", "the office move", "--json"]).json();
  const { outcome, result } = finish(project, { text: "We move." });
  assert.deepEqual([outcome, project.read(result)], [`SUCCESS:${session}`, "# Memo\n\nWe move.\n"]);
  assert.equal(project.cli(["verify"]).code, 0);
});

test("no code runs without consent, which neither --yes nor an agent can give", () => {
  const project = write(newProject(), MARKING);
  for (const args of [
    ["start", "memo", "x", "--yes"],
    ["run", "memo", "x", "--yes"],
    ["mode", "check", "memo"],
  ])
    assert.match(project.cli(args).stderr, /The mode memo in \S+ is not trusted yet.*mode trust memo/);
  for (const name of ["CS_SCIENTIST_AGENT", "CLAUDECODE", "OPENCODE"])
    assert.match(project.cli(["mode", "trust", "memo"], { env: { [name]: "1" } }).stderr, /is for the person/);
  assert.deepEqual(listed(project), ["memo project untrusted"]);
  assert.ok(!project.has("ran"));
  assert.ok(project.cli(["mode", "trust", "memo", "--json"]).json().ok && project.has("ran"));
});

test("a change to any file needs new consent, and so does another project", () => {
  const project = write(newProject(), MEMO);
  project.cli(["mode", "trust", "memo"]);
  assert.deepEqual(listed(write(newProject(), MEMO)), ["memo project untrusted"]);
  write(project, { "draft.md": "Do something else." });
  assert.match(project.cli(["start", "memo", "x"]).stderr, /has changed since you trusted it \(draft\.md\)/);
  assert.deepEqual(listed(project), ["memo project changed"]);
  assert.deepEqual(listed(write(project, MEMO)), ["memo project ready"]);
  assert.equal(project.cli(["mode", "trust", "memo", "--revoke"]).code, 0);
  assert.deepEqual(listed(project), ["memo project untrusted"]);
});

test("a person at a terminal is asked, and Enter alone is a no", async (t) => {
  const world = makeWorld(t, { hosts: [] });
  cpSync(new URL("../fixtures/modes", import.meta.url), join(world.project, ".cs-scientist/modes"), {
    recursive: true,
  });
  world.env.CLI = CLI;
  const { type, press, waitFor, close } = openTerminal(world, ["sh"]);
  try {
    await type('node "$CLI" start memo "the move" --yes; echo "first $?"');
    await waitFor(/Files: draft\.md, memo\.md, mode\.ts.*Trust it/s);
    press("Enter");
    await waitFor(/first 1/);
    await type('node "$CLI" start memo "the move"; echo "second $?"');
    await waitFor(/second \$\?.*Trust it/s);
    press("Down");
    await waitFor(/❯ yes/);
    press("Enter");
    await waitFor(/_memo_\d+.*second 0/s);
  } finally {
    await close();
  }
});

test("editing, trusting again and deleting the folder harm no session", async () => {
  const session = await begun(MEMO);
  write(session, { "memo.md": "Changed." }).cli(["mode", "trust", "memo"]);
  session.remove(FOLDER);
  assert.equal(session.read(finish(session, { text: "We move." }).result), "# Memo\n\nWe move.\n");
});

test("a cloned session can be read and aborted with no code run, and goes on only with consent to its copy", () => {
  const origin = write(newProject(), MARKING);
  origin.cli(["mode", "trust", "memo"]);
  const { session } = origin.cli(["start", "memo", "the office move", "--json"]).json();
  origin.remove(FOLDER);
  const [read, continued] = [newProject(), newProject()];
  for (const { root } of [read, continued])
    cpSync(join(origin.root, ".cs-scientist"), join(root, ".cs-scientist"), { recursive: true });

  read.write(`.cs-scientist/${session}/goals.md`, `${read.read(`.cs-scientist/${session}/goals.md`)}\n`);
  assert.match(read.cli(["next"]).stderr, /not trusted here.*mode trust --session/);
  for (const args of [
    ["status"],
    ["list"],
    ["view", "--export", "page.html"],
    ["mode", "list"],
    ["pause"],
    ["abort"],
    ["verify"],
  ]) {
    const { code, stdout, stderr } = read.cli(args);
    assert.equal(code, 0, `${args}: ${stdout}${stderr}`);
  }
  assert.ok(!read.has("ran"));

  assert.equal(continued.cli(["mode", "trust", "--session", session]).code, 0);
  assert.equal(finish(continued, { text: "We move." }).outcome, `SUCCESS:${session}`);
});

test("an edited copy does not run, and `mode reload` replaces it", async () => {
  const session = await begun(MEMO);
  const copy = session.file(session.state().modeCopy.files["mode.ts"].path);
  session.write(copy, MARKING["mode.ts"]);
  assert.match(session.cli(["next"]).stderr, /copy of its mode.*is edited or incomplete/);
  assert.equal(session.cli(["mode", "reload", "--json"]).json().session, session.place.id);
  assert.equal(finish(session, { text: "We move." }).outcome, `SUCCESS:${session.place.id}`);
  assert.ok(!session.has("ran"));
});

test("a journal cannot name a mode so that a file of its repository counts as consent", async () => {
  const { place, state } = await begun(MEMO);
  await assert.rejects(sessionMode(place, { ...state(), mode: "../trusted-modes/memo" }), /is edited or incomplete/);
});

test("`mode reload` needs consent to the mended files", async () => {
  const session = await begun(MEMO);
  assert.match(write(session, MARKING).cli(["mode", "reload"]).stderr, /has changed since you trusted it/);
  assert.ok(!session.has("ran"));
});

test("files are read as people save them, and strays are neither hashed nor copied", async () => {
  const saved = {
    "mode.ts": Buffer.from(`\ufeff${MEMO["mode.ts"].replaceAll("\n", "\r\n")}`, "utf16le"),
    "draft.md": `\ufeff${MEMO["draft.md"]}`,
    "memo.md": MEMO["memo.md"].replaceAll("\n", "\r\n"),
    "logo.png": Buffer.from([137, 80, 0, 0, 0, 13, 1]),
    ...Object.fromEntries(
      [".DS_Store", "mode.ts~", "#draft.md#", "memo.md.bak", ".git/HEAD", "node_modules/a/index.js"].map((name) => [
        name,
        "x",
      ]),
    ),
  };
  assert.deepEqual((await begun(saved)).state().modeCopy, (await begun(MEMO)).state().modeCopy);
});

test("a project's mode may not link out of its folder, hold a secret, or be huge", async () => {
  const project = write(newProject({ "private.txt": "mine" }), MEMO);
  symlinkSync(join(project.root, "private.txt"), join(project.root, FOLDER, "notes.md"));
  assert.match(project.cli(["mode", "trust", "memo"]).stderr, /notes\.md is a link that leaves the folder/);

  const key = "made-up-5f0c2a9e7b1d4c6a";
  const leaking = begun(
    { ...MEMO, "draft.md": `Use ${key}.` },
    { project: newProject({ ".env": `API_TOKEN=${key}\n` }) },
  );
  await assert.rejects(leaking, /draft\.md holds one of your secrets/);
  await assert.rejects(refusal({ ...MEMO, "big.md": "x".repeat(3e6) }), /over 200 files or 2 MiB/);
});

test("a user's mode, links and all, is trusted once for every project, and a project's hides it", () => {
  const home = write(newProject(), MEMO, "dotfiles");
  const options = { env: { XDG_CONFIG_HOME: home.root } };
  const folder = join(home.root, "cs-scientist/modes/memo");
  mkdirSync(folder, { recursive: true });
  for (const name of Object.keys(MEMO)) symlinkSync(join(home.root, "dotfiles", name), join(folder, name));
  symlinkSync(folder, join(folder, "loop"));
  writeFileSync(join(folder, "../README.md"), "My modes");
  newProject().cli(["mode", "trust", "memo"], options);

  const project = newProject();
  assert.equal(project.cli(["start", "memo", "x"], options).code, 0);
  assert.deepEqual(listed(write(project, MARKING), options), ["memo project untrusted", "memo user hidden"]);
  project.cli(["mode", "trust", "memo", "--revoke"]);
});

test("a name that is taken or unfit, or a folder with no mode.ts, is refused by name", () => {
  for (const [name, files, cause] of [
    ["learn", MEMO, /starts the built-in mode learn\. Rename/],
    ["resume", MEMO, /is a command of \/cs-scientist/],
    ["My_Memo", MEMO, /lower-case letters, digits and hyphens/],
    ["memo", { "index.ts": "" }, /it has no mode\.ts/],
  ]) {
    const project = write(newProject(), files, `.cs-scientist/modes/${name}`);
    const { code, stderr } = project.cli(["start", name, "x"]);
    assert.ok(code === 2 && stderr.includes(`.cs-scientist/modes/${name}`), stderr);
    assert.match(stderr, cause);
    assert.deepEqual(listed(project), [`${name} project unusable`]);
  }
});

test("`mode new` writes a mode that runs at once, and replaces nothing", () => {
  const project = newProject({ "README.md": "A shop." });
  assert.equal(project.cli(["mode", "new", "explain", "--json"]).json().folder, ".cs-scientist/modes/explain");
  for (const name of ["explain", "learn", "../out"]) assert.equal(project.cli(["mode", "new", name]).code, 2);
  assert.deepEqual(readdirSync(join(project.root, ".cs-scientist/modes")), ["explain"]);
  const config = { env: { XDG_CONFIG_HOME: newProject().root } };
  project.cli(["mode", "new", "everywhere", "--user"], config);
  assert.deepEqual(listed(newProject(), config), ["everywhere user ready"]);
  project.cli(["start", "explain", "What is this?"]);
  const { result } = finish(project, { answer: "A shop.", files: ["README.md"] });
  assert.equal(project.read(result), "A shop.\n\n- README.md\n");
});

test("`mode check` draws a sound mode, built-in or not, and lists a faulty one's faults", () => {
  const project = write(newProject(), { ...MEMO, "memo.md": "{{steps.daft.text}}" });
  const { code, json } = project.cli(["mode", "trust", "memo", "--json"]);
  const fault = { file: "memo.md", line: 1, step: "done", text: 'There is no step "daft". Did you mean "draft"?' };
  assert.deepEqual([code, json()], [2, { name: "memo", ok: false, faults: [fault], graph: null }]);
  write(project, MEMO).cli(["mode", "trust", "memo"]);
  assert.match(
    project.cli(["mode", "check", "memo"]).stdout,
    /draft +agent +→ critic\n +critic +gate +pass → done\n +revise → draft ↑/,
  );
  assert.match(project.cli(["mode", "check", "learn"]).stdout, /^The mode learn has no faults.*\n +\S+ +agent +/s);
  for (const args of [["frob"], ["check"], ["list", "memo"], ["check", "nothing"], ["trust", "learn"]])
    assert.equal(project.cli(["mode", ...args]).code, 2, args.join(" "));
});
