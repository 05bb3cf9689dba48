import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { test } from "node:test";
import { promisify } from "node:util";
import { begin, check, save } from "../../src/toolbox/skills/cycle.ts";
import { openJob } from "../../src/toolbox/skills/job.ts";
import { BIN, newProject } from "../support/project.js";
import { LESSON } from "./skill-job.js";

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
  await begin(project.root, project.root, "lesson-plan", ["75"]);
  const job = openJob(project.root, JOB);
  const saved = (path = "plan.md") => save(job, `${project.root}/${path}`);
  project.write(`${FOLDER}/draft.json`, GOOD);
  const { page } = await check(job);
  project.write(`${FOLDER}/lesson-plan.md`, page.replace("| 50 |", "| 90 |"));
  await assert.rejects(saved(), { exitCode: 1, message: /lesson-plan\.md was edited after its check/ });
  await check(job);
  project.write(`${FOLDER}/draft.json`, GOOD.replace("Pausa", "Recreo"));
  await assert.rejects(saved(), /draft\.json has changed/);
  assert.equal(project.has("plan.md"), false);
  await check(job);
  for (const path of ["notes.md/a.md", "notes.md/a/b.md"]) await assert.rejects(saved(path), /a file is in its way/);
  await saved();
  assert.equal(project.read("plan.md"), page.replaceAll("Pausa", "Recreo"));
});

test("a draft with a BOM, a fence or in UTF-16 gives the same page, and a broken one names its line", async () => {
  const project = newProject();
  project.cli(BEGIN);
  const checked = (content) => {
    project.write(`${FOLDER}/draft.json`, content);
    return check(openJob(project.root, JOB));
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
  await begin(project.root, project.root, "lesson-plan", ["75"]);
  project.write(`${FOLDER}/draft.json`, GOOD);
  const { problems } = await check(openJob(project.root, JOB));
  assert.match(problems[0], /over 100 bytes.*raise limits\.result_bytes in \S+config\.json and check again/);
  project.write(".cs-scientist/config.json", JSON.stringify(limit(Buffer.byteLength(GOOD))));
  assert.match((await check(openJob(project.root, JOB))).page, /Niños/);
});

test("two jobs begun at once each get a folder of their own", async () => {
  const { root, env } = newProject();
  const begun = (minutes) =>
    promisify(execFile)(process.execPath, [BIN, ...BEGIN.slice(0, -1), minutes, "--json"], { cwd: root, env });
  const jobs = (await Promise.all(["30", "45"].map(begun))).map(({ stdout }) => JSON.parse(stdout).job);
  assert.deepEqual(jobs.toSorted(), [JOB, "lesson-plan-2"]);
  assert.deepEqual(
    jobs.map((job) => openJob(root, job).inputs),
    [["30"], ["45"]],
  );
});
