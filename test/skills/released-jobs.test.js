import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";
import { test } from "node:test";
import { checkJob } from "../../src/runtime/jobs/check.ts";
import { savePage } from "../../src/runtime/jobs/page.ts";
import { newProject } from "../support/project.js";
import { LESSON } from "./job.js";

/** A project with five jobs, as 0.1.0 left it. */
const FILES = JSON.parse(readFileSync(new URL("../fixtures/jobs-0.1.0.json", import.meta.url), "utf8"));
const JOBS = ".cs-scientist/skills";
const EXPLANATION = `${JOBS}/concept-explainer-1/explanation.md`;

test("a page that 0.1.0 checked is saved as it is, and its draft gives the same page today", async () => {
  const { root, read, cli } = newProject(FILES);
  await savePage(root, "concept-explainer-1", `${root}/a.md`);
  assert.equal(read("a.md"), FILES[EXPLANATION]);
  assert.equal((await checkJob(root, "concept-explainer-1")).page, FILES[EXPLANATION]);
  assert.equal(cli(["verify", `${JOBS}/concept-explainer-1`]).code, 0);
});

test("a page of 0.1.0 that was edited is not saved, and the edit is kept", async () => {
  const { root, read } = newProject({ ...FILES, [EXPLANATION]: "Mine." });
  await assert.rejects(savePage(root, "concept-explainer-1", `${root}/a.md`), /no checked page yet/);
  assert.equal(read(`${JOBS}/concept-explainer-1/earlier/explanation.md`), "Mine.");
});

test("a job of 0.1.0 goes on with its inputs, and with its copy of a source that is gone", async () => {
  const { root, write } = newProject(FILES);
  rmSync(`${root}/r.md`);
  assert.match((await checkJob(root, "lesson-plan-1")).problems[0], /draft\.json does not exist/);
  write(`${JOBS}/lesson-plan-1/draft.json`, JSON.stringify(LESSON));
  assert.match((await checkJob(root, "lesson-plan-1")).page, /Minutes:\*\* 75/);
  assert.match((await checkJob(root, "notebooklm-1")).page, /From `r\.md`.*¶1\*\* Packing saved/s);
  assert.match((await checkJob(root, "paper-outline-1")).page, /\*\*L2\*\* \(FACT\) Packing saves/);
});

test("a job of 0.1.0 that cannot go on is left as it was", async () => {
  const { root, read, write } = newProject({ ...FILES, "kb.md": `\n${FILES["kb.md"]}` });
  await assert.rejects(checkJob(root, "paper-outline-1"), /knowledge base has changed/);
  for (const [path, text] of Object.entries(FILES)) if (path !== "kb.md") assert.equal(read(path), text);
  write("kb.md", FILES["kb.md"]);
  assert.ok((await checkJob(root, "paper-outline-1")).page);
});

test("a research job of 0.1.0 goes on with its draft, and its sources keep their ids", async () => {
  const { root } = newProject(FILES);
  rmSync(`${root}/s.md`);
  const { page, problems } = await checkJob(root, "deep-research-1");
  assert.equal(problems, undefined);
  assert.match(page, /Noise undoes the whole gain of packing the logs.*S2/s);
  assert.match(page, /quoted in no finding: `r\.md`/);
});
