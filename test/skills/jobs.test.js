import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import { chmodSync, cpSync, readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { promisify } from "node:util";
import { beginJob } from "../../src/runtime/jobs/begin.ts";
import { checkJob } from "../../src/runtime/jobs/check.ts";
import { savePage } from "../../src/runtime/jobs/page.ts";
import { takeSource } from "../../src/runtime/jobs/source.ts";
import { readForeign } from "../../src/store/foreign.ts";
import { peek } from "../../src/store/load.ts";
import { BIN, newProject } from "../support/project.js";
import { treeProject } from "../support/tree.js";
import { LESSON, started } from "./job.js";

const BEGIN = ["skill", "begin", "lesson-plan", "75"];
const JOB = "lesson-plan-1";
const FOLDER = `.cs-scientist/skills/${JOB}`;
const GOOD = JSON.stringify(LESSON, null, 2);

function fails({ code, stdout, stderr }, expected, message) {
  assert.match(stdout + stderr, message);
  assert.equal(code, expected);
}

test("an unknown skill, job or verb and a bad input are named, and leave no job behind", () => {
  const { cli, has } = newProject();
  fails(cli(["skill", "begin", "poems"]), 2, /no checked skill "poems".*lesson-plan/);
  fails(cli(["skill", "check", JOB]), 2, /no job "lesson-plan-1"/);
  fails(cli(["skill", "save", JOB]), 2, /Use: cs-scientist skill begin/);
  fails(cli(["skill", "begin", "lesson-plan", "soon"]), 2, /"soon" is not a lesson's length/);
  assert.equal(has(FOLDER), false);
});

test("from a subfolder, a page is saved only while its draft passes, and never over a file", () => {
  const project = newProject({ ".git/HEAD": "", "año 5/mine.md": "Mine." });
  const skill = (...args) => project.cli(["skill", ...args], { cwd: "año 5" });
  assert.ok(skill(...BEGIN.slice(1)).stdout.includes(`${project.root}/${FOLDER}/draft.json`));
  fails(skill("check", JOB), 1, /draft\.json does not exist/);
  project.write(`${FOLDER}/draft.json`, GOOD);
  fails(skill("save", JOB, "plan.md"), 1, /no checked page yet/);

  const { page } = skill("check", JOB, "--json").json();
  assert.equal(skill("check", JOB).stdout.split("to the end of the output.\n\n")[1], page);
  fails(skill("save", JOB, "mine.md"), 1, /exists, and is left as it is/);
  assert.equal(project.read("año 5/mine.md"), "Mine.");
  assert.equal(skill("save", JOB, "new/my plan.md").code, 0);
  assert.equal(project.read("año 5/new/my plan.md"), page);

  project.write(`${FOLDER}/draft.json`, GOOD.replace("50", "40"));
  fails(skill("check", JOB), 1, /Add 10 minutes/);
  fails(skill("save", JOB, "plan.md"), 1, /no checked page yet/);
  assert.deepEqual([project.has(`${FOLDER}/lesson-plan.md`), project.has("año 5/plan.md")], [false, false]);
});

test("a page is not saved once it or its draft has been edited, until it is checked again", async () => {
  const project = newProject({ "notes.md": "Mine." });
  await beginJob(project.root, project.root, "lesson-plan", ["75"]);
  const saved = (path = "plan.md") => savePage(project.root, JOB, `${project.root}/${path}`);
  project.write(`${FOLDER}/draft.json`, GOOD);
  const { page } = await checkJob(project.root, JOB);
  project.write(`${FOLDER}/lesson-plan.md`, page.replace("| 50 |", "| 90 |"));
  await assert.rejects(saved(), { exitCode: 1, message: /lesson-plan\.md was edited after its check/ });
  await checkJob(project.root, JOB);
  project.write(`${FOLDER}/draft.json`, GOOD.replace("Pausa", "Recreo"));
  await assert.rejects(saved(), /draft\.json has changed/);
  assert.equal(project.has("plan.md"), false);
  await checkJob(project.root, JOB);
  for (const path of ["notes.md/a.md", "notes.md/a/b.md"]) await assert.rejects(saved(path), /a file is in its way/);
  await saved();
  assert.equal(project.read("plan.md"), page.replaceAll("Pausa", "Recreo"));
});

test("a draft with a BOM, a fence or in UTF-16 gives the same page, and a broken one names its line", async () => {
  const project = newProject();
  project.cli(BEGIN);
  const checked = (content) => {
    project.write(`${FOLDER}/draft.json`, content);
    return checkJob(project.root, JOB);
  };
  const { page } = await checked(GOOD);
  assert.match(page, /Niños de 10 años/);
  const windows = `\ufeff${GOOD.replaceAll("\n", "\r\n")}`;
  for (const content of [windows, `\`\`\`json\n${GOOD}\n\`\`\`\n`, Buffer.from(windows, "utf16le")])
    assert.equal((await checked(content)).page, page);
  assert.match((await checked(GOOD.replace(",", ""))).problems[0], /expected JSON.*line 3/);
});

test("an oversized draft is refused with a remedy that works", async () => {
  const limit = (result_bytes) => ({ limits: { result_bytes } });
  const project = newProject({ ".cs-scientist/config.json": JSON.stringify(limit(100)) });
  await beginJob(project.root, project.root, "lesson-plan", ["75"]);
  project.write(`${FOLDER}/draft.json`, GOOD);
  const { problems } = await checkJob(project.root, JOB);
  assert.match(problems[0], /over 100 bytes.*raise limits\.result_bytes in \S+config\.json and check again/);
  project.write(".cs-scientist/config.json", JSON.stringify(limit(Buffer.byteLength(GOOD))));
  assert.match((await checkJob(project.root, JOB)).page, /Niños/);
});

test("two jobs begun at once each get a folder of their own", async () => {
  const { root, env } = newProject();
  const begun = (minutes) =>
    promisify(execFile)(process.execPath, [BIN, ...BEGIN.slice(0, -1), minutes, "--json"], { cwd: root, env });
  const jobs = (await Promise.all(["30", "45"].map(begun))).map(({ stdout }) => JSON.parse(stdout));
  assert.deepEqual(jobs.map(({ job }) => job).toSorted(), [JOB, "lesson-plan-2"]);
  assert.deepEqual(
    jobs.map(({ brief }) => /lesson of (\d+)/.exec(brief)[1]),
    ["30", "45"],
  );
});

test("a draft may fail, pass and be edited any number of times, and its job verifies throughout", async () => {
  const project = newProject({ ".cs-scientist/config.json": JSON.stringify({ max_calls: 2 }) });
  const job = await started(project, "lesson-plan", "75");
  const verified = () => assert.match(project.cli(["verify", FOLDER]).stdout, /lesson-plan-1: verified/);
  const failing = async () => {
    for (let time = 0; time < 5; time++) await job.refuses({ ...LESSON, starts_at: "noon" }, /^starts_at is "noon"/);
  };
  await failing();
  await job.page(LESSON);
  verified();
  await failing();
  await job.refuses({ ...LESSON, materiales: ["Tiza"] }, /^materiales: the schema has no such key/);
  for (const status of [
    { status: "blocked", reason: "No." },
    { status: "needs_input", question: "Which?" },
  ])
    await job.refuses(status, /in place of a draft/);
  verified();
  assert.match(await job.page({ ...LESSON, topic: "Decimales" }), /^# Decimales/);
  verified();
  project.write(`${FOLDER}/journal.jsonl`, project.read(`${FOLDER}/journal.jsonl`).replace('"value":75', '"value":76'));
  assert.equal(project.cli(["verify", FOLDER]).code, 1);
});

test("the command that a damaged job suggests repairs it", async () => {
  const project = newProject();
  const page = await (await started(project, "lesson-plan", "75")).page(LESSON);
  for (const damage of [
    () => project.write(`${FOLDER}/journal.jsonl`, `${project.read(`${FOLDER}/journal.jsonl`)}junk\n`),
    () => project.remove(`${FOLDER}/goals.md`),
  ]) {
    damage();
    const [, remedy] = /cs-scientist (repair .*)/.exec(project.cli(["skill", "check", JOB]).stderr);
    assert.equal(project.cli(remedy.split(" ")).code, 0);
    assert.equal((await checkJob(project.root, JOB)).page, page);
  }
});

test("a source that is refused leaves a finished job finished", async () => {
  const project = newProject({ "a.md": "A." });
  const job = await started(project, "lesson-plan", "75");
  await job.page(LESSON);
  await assert.rejects(takeSource(project.root, JOB, "a.md"), /takes no sources/);
  assert.equal(peek(job.place).status, "completed");
});

test("a job is no session of the project, and Git sees nothing of it", async () => {
  const project = treeProject({ "a.md": "A." }, { committed: true });
  await started(project, "lesson-plan", "75");
  assert.doesNotMatch(project.cli(["list", "--json"]).stdout, /lesson/);
  fails(project.cli(["status"]), 2, /There is no session/);
  assert.equal(execFileSync("git", ["status", "--porcelain"], { cwd: project.root, encoding: "utf8" }), "");
});

test("a job goes on in and out of a sandbox that cannot write the user's state", () => {
  const project = newProject({ "app/.env": "API_KEY=made-up-0123456789", "state/.keep": "" });
  const sandbox = { env: { XDG_STATE_HOME: `${project.root}/state` } };
  chmodSync(sandbox.env.XDG_STATE_HOME, 0o555);
  assert.equal(project.cli(BEGIN, sandbox).code, 0);
  project.write(`${FOLDER}/draft.json`, GOOD);
  for (const where of [sandbox, {}, sandbox])
    assert.deepEqual(project.cli(["skill", "check", JOB, "--json"], where).json().notes, []);
  assert.equal(project.cli(["skill", "save", JOB, "plan.md"], sandbox).code, 0);
  chmodSync(sandbox.env.XDG_STATE_HOME, 0o755);
  // No mode keeps root from writing.
  assert.doesNotMatch(readdirSync(sandbox.env.XDG_STATE_HOME, { recursive: true }).join(), /lesson-plan/);
});

test("a job that came with a copy of the project goes on, without the state that came with it", async () => {
  const [first, second] = [newProject(), newProject()];
  const page = await (await started(first, "lesson-plan", "75")).page(LESSON);
  cpSync(first.root, second.root, { recursive: true });
  assert.equal((await checkJob(second.root, JOB)).page, page);
  assert.deepEqual(
    [first, second].map(({ root }) => readForeign({ root, id: `skills/${JOB}` })),
    [null, { adopted: true }],
  );
});

test("a brief too long for a host to show is put in a file", async () => {
  const project = newProject({ "r.md": "A paragraph of the report.\n\n".repeat(1500) });
  const { brief } = await started(project, "notebooklm", "r.md");
  assert.match(
    readFileSync(/Read all of `(.+)`/.exec(brief)[1], "utf8"),
    /¶1500 A paragraph.*skill check notebooklm-1/s,
  );
});

test("checks of one job at the same time all give its page", async () => {
  const { root, env, cli, write } = newProject();
  cli(BEGIN);
  write(`${FOLDER}/draft.json`, GOOD);
  const check = () => promisify(execFile)(process.execPath, [BIN, "skill", "check", JOB], { cwd: root, env });
  for (const { stdout } of await Promise.all([check(), check(), check()])) assert.match(stdout, /^Checked, and kept/);
  assert.equal(cli(["skill", "save", JOB, "plan.md"]).code, 0);
});
