import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { checkHealth, checklistText } from "../../src/extras/health/checklist.ts";
import { beginDialogue, newOffers, takeReply } from "../../src/extras/health/offers.ts";
import { newProject } from "../support/project.js";

// The rules of whoever runs the tests must not decide them.
process.env.HOME = process.env.XDG_CONFIG_HOME = newProject().root;

const SESSION = ".cs-scientist/cache_dev_20260102";
const RULE = "/.cs-scientist/*_*_*/";
const utf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");
const gitIgnores = ({ root }, path) => spawnSync("git", ["check-ignore", "-q", path], { cwd: root }).status === 0;
const missing = async (files) =>
  (await checkHealth(newProject(files).root)).items.filter(({ found }) => !found).map(({ id }) => id);

function repository(files = {}) {
  const project = newProject();
  execFileSync("git", ["init", "-q"], { cwd: project.root });
  for (const [path, content] of Object.entries(files)) project.write(path, content);
  return project;
}

function talk({ root }, offer, replies) {
  return replies.reduce(({ open }, reply) => takeReply(open.dialogue, reply, "check"), beginDialogue(root, [offer]));
}

test("each kind of project is asked for its own files, under their usual other names too", async () => {
  assert.deepEqual(await missing({}), ["agents", "readme", "gitignore", "changelog"]);
  const basics = { "CLAUDE.md": "", "readme.rst": "", ".gitignore": "", "CHANGELOG.md": "" };
  for (const [files, expected] of [
    [{}, []],
    [{ "src/a.ts": "" }, ["package", "env"]],
    [{ "main.py": "" }, ["requirements", "python-version"]],
    [{ "compose.yaml": "" }, ["dockerfile"]],
    [{ ".github/CODEOWNERS": "" }, ["workflows"]],
    [{ ".gitlab-ci.yml": "" }, []],
    [{ "requirements.txt": "flask # no torch" }, ["python-version"]],
    [{ "requirements.txt": utf16("numpy\r\ntorch==2\r\n") }, ["python-version", "data", "model-card"]],
  ])
    assert.deepEqual(await missing({ ...basics, ...files }), expected, Object.keys(files).join());
});

test("the rule is appended in the file's own style, and git then ignores sessions but not config.json", async () => {
  for (const [before, added] of [
    [null, `${RULE}\n`],
    ["dist", `\n${RULE}\n`],
    ["\ufeffa\r\ndist", `\r\n${RULE}\r\n`],
    [Buffer.from("# caf\xe9\r\ndist\r\n", "latin1"), `${RULE}\r\n`],
  ]) {
    const project = repository(before ? { ".gitignore": before } : {});
    assert.ok((await checkHealth(project.root)).offers.includes("ignore"));
    for (const _ of ["here", "and in a second conversation"]) talk(project, "ignore", ["yes"]);
    const expected = Buffer.concat([Buffer.from(before ?? ""), Buffer.from(added)]);
    assert.deepEqual(readFileSync(join(project.root, ".gitignore")), expected);
    assert.ok(gitIgnores(project, `${SESSION}/journal.jsonl`) && !gitIgnores(project, ".cs-scientist/config.json"));
    assert.equal((await checkHealth(project.root)).sessions_in_git, "ignored");
  }
});

test("a .gitignore that git cannot read is reported and left alone, and the rule goes beside the sessions", async () => {
  const linked = repository({ rules: ".cs-scientist/\n" });
  symlinkSync("rules", join(linked.root, ".gitignore"));
  for (const project of [repository({ ".gitignore": utf16(".cs-scientist/\r\n") }), linked]) {
    const before = project.read(".gitignore");
    assert.match(checklistText(await checkHealth(project.root)), /does not ignore.*cannot read \.gitignore/s);
    talk(project, "ignore", ["yes"]);
    assert.equal(project.read(".gitignore"), before);
    assert.ok(gitIgnores(project, `${SESSION}/journal.jsonl`) && !gitIgnores(project, ".cs-scientist/config.json"));
    assert.equal((await checkHealth(project.root)).sessions_in_git, "ignored");
  }
});

test("what the project has already decided about session folders stands", async () => {
  const tracked = repository({ [`${SESSION}/journal.jsonl`]: "" });
  const settings = repository({ ".cs-scientist/config.json": "{}" });
  for (const { root } of [tracked, settings]) execFileSync("git", ["add", "."], { cwd: root });
  for (const [project, expected] of [
    [repository({ ".gitignore": "\ufeff.cs-scientist\r\n" }), "ignored"],
    [repository({ ".git/info/exclude": ".cs-*\n" }), "ignored"],
    [repository({ ".gitignore": ".*\n!.cs-scientist/\n" }), "kept"],
    [repository({ ".gitignore": "# .cs-scientist/\n" }), "exposed"],
    [repository({ ".gitignore": "*.jsonl\n" }), "exposed"],
    [tracked, "kept"],
    [settings, "exposed"],
    [newProject(), "no_repository"],
  ]) {
    const { sessions_in_git, offers } = await checkHealth(project.root);
    assert.deepEqual([sessions_in_git, offers.includes("ignore")], [expected, expected === "exposed"]);
  }
});

test("AGENTS.md gets the answered sections only, word for word", () => {
  const project = newProject();
  const run = "make <all> && echo {{x}} $HOME\r\nmake tést";
  talk(project, "agents", ["Yes", "skip", "Go", "skip", "oops", "back", run, "skip", "no", "Skip.", "skip"]);
  assert.equal(
    project.read("AGENTS.md"),
    "# Instructions for agents\n\n## Project\n\nLanguages and frameworks: Go\n\n" +
      "## Run\n\nmake <all> && echo {{x}} $HOME\nmake tést\n\n## Never\n\nno\n",
  );
  const full = newProject();
  talk(full, "agents", ["y", ..."12345678"]);
  assert.equal(
    full.read("AGENTS.md").split("\n## ").slice(1).join("|").replace(/\n+/g, " "),
    "Project 1 Languages and frameworks: 2 Architecture: 3 |Run 4 |Done means 5 |Never 6 |Non-obvious decisions 7 |Hard constraints 8 ",
  );
});

test("a no, or no answers, writes nothing, and the offer is not new a second time", async () => {
  const project = repository();
  assert.deepEqual(newOffers(await checkHealth(project.root)), ["ignore", "agents"]);
  talk(project, "ignore", ["no"]);
  assert.match(talk(project, "agents", ["yes", ...Array(8).fill("skip")]).said[0], /not written/);
  assert.deepEqual(readdirSync(project.root), [".git"]);
  const health = await checkHealth(project.root);
  assert.deepEqual([newOffers(health), health.offers], [[], ["ignore", "agents"]]);
});

test("answers outlast a cancel, and an AGENTS.md that appears meanwhile is not overwritten", () => {
  const project = newProject();
  assert.match(talk(project, "agents", ["yes", "A shop", "skip", "cancel"]).said[0], /1 answer kept/);
  assert.deepEqual(readdirSync(project.root), []);
  const { open } = talk(project, "agents", ["yes"]);
  assert.match(open.question, /^Question 3 of 8: How is it built/);
  project.write("AGENTS.md", "mine");
  const [said] = takeReply(open.dialogue, "done", "check").said;
  assert.equal(project.read("AGENTS.md"), "mine");
  assert.match(readFileSync(said.split("answers are in ")[1], "utf8"), /## Project\n\nA shop\n$/);
});

test("docs/adr/ is proposed once a decision is stored, and gets a record of it", async () => {
  const base = `${SESSION}/knowledge_base.md`;
  const project = newProject({ [base]: "- [VERIFIED: a test] It works\n" });
  assert.doesNotMatch(checklistText(await checkHealth(project.root)), /adr/);
  const line = "- [DECISION] Use ../a café | Reason: a | b | Discarded: Redis | Trade-off: memory <!-- id: D1 -->\r\n";
  project.write(base, utf16(line));
  assert.match(checklistText(await checkHealth(project.root)), /missing +docs\/adr\/ .*1 design decision /);
  project.write("docs", "in the way");
  assert.match(talk(project, "adr", ["yes"]).said[0], /could not be written/);
  project.remove("docs");
  talk(project, "adr", ["yes"]);
  assert.match(
    project.read("docs/adr/0001-use-a-cafe.md"),
    /^# Use \.\.\/a café\n.*cache_dev_20260102.*## Reason\n\na \| b\n\n## Discarded\n\nRedis\n\n## Trade-off\n\nmemory\n$/s,
  );
  assert.ok(!(await checkHealth(project.root)).offers.includes("adr"));
});

test("off a terminal, check and start report, ask nothing and write nothing, whatever is piped in", async () => {
  const project = repository({ "src/a.py": "" });
  const check = project.cli(["check"], { input: "yes\nyes\n", cwd: "src" });
  assert.equal(check.code, 0);
  assert.match(check.stdout, /missing +\.python-version/);
  assert.deepEqual(project.cli(["check", "--json"]).json().offers, ["ignore", "agents"]);
  const start = project.cli(["start", "learn", "Why do caches expire?", "--yes"], { input: "yes\n" });
  assert.match(start.stdout, /^\S+_learn_\d{8}\n$/);
  assert.doesNotMatch(start.stderr, /Health check/, "check has just shown it");
  assert.deepEqual([project.has(".gitignore"), project.has("AGENTS.md")], [false, false]);
  assert.deepEqual(newOffers(await checkHealth(project.root)), ["ignore", "agents"]);
});

test("a start gives the health check once, and again when what the project lacks has changed", () => {
  const project = repository({ "src/a.py": "" });
  const start = () => project.cli(["start", "learn", "Why do caches expire?"]).stderr;
  assert.match(start(), /CLAUDE\.md, README\.md/);
  assert.doesNotMatch(start(), /Health check/);
  project.write("README.md", "# A shop");
  assert.match(start(), /CLAUDE\.md, \.gitignore/);
});
