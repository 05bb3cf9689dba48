import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import * as runtime from "../../src/runtime/index.ts";
import { makePdf } from "../support/pdf.js";
import { EXERCISES, FREE_QUESTION, NOTES, SOURCES, student, WRONG } from "../support/teach-agent.js";
import { lesson } from "./teach-session.js";

const ROLE = readFileSync(new URL("../../agents/cs-scientist-teach.md", import.meta.url), "utf8");

test("at standard depth each unit follows the talk, instructions fit 6 KB, and the tutor's code stays code", async () => {
  const session = await lesson({ settings: { depth: "standard" } });
  const fits = async (step, answer) => {
    await session.study(step, answer);
    const prompt = await session.prompt();
    // The data runs from the student's details to the end of the sources.
    const instructions = prompt.replace(/^(?:Objective: |## Said so far)[\s\S]*Made up for a test\.\n```/m, "");
    const size = Buffer.byteLength(ROLE + instructions);
    assert.ok(size <= 6000, `${step} has ${size} bytes`);
    return prompt;
  };
  assert.match(await fits("intake"), /5 to 14.*Beyond that number/);
  assert.match(await fits("scaffold"), /at most 8 units/);
  assert.match(await fits("explain"), /^# Explain unit 1$/m);
  await session.step(({ result }) => Object.assign(result.explanations[0], { example: "Take `3*7*1`." }));
  await session.answer(FREE_QUESTION);
  await fits("unit.reply");
  assert.match(await fits("explain"), /^# Explain unit 2$[\s\S]*count come first/m);
  await fits("verify");
  await session.step(({ result }) => Object.assign(result.exercises[0], { key: "Such as `7*7`." }));
  await fits("reteach", student({ answers: { [EXERCISES[7].prompt]: WRONG } }));
  await fits("transfer", student({ answers: { [EXERCISES[7].prompt]: WRONG } }));
  await session.study("transfer.review");
  assert.ok((await session.prompt()).includes(EXERCISES[7].prompt), "the critic sees the scenario that was missed");
  await session.study();
  assert.equal(session.state().visits.explain, 3);
  assert.match(session.state().outcome, /\(mastered\)/);
  assert.ok(session.read(session.file("lesson.md")).includes("Take `3*7*1`."));
  assert.ok(session.read(session.file("cards.tsv")).includes("Such as <code>7*7</code>."));
});

test("an encrypted PDF is explained, and UTF-16, Latin-1 and page marks reach the tutor", async () => {
  const files = {
    "locked.pdf": makePdf(["Secret."], { encrypted: true }),
    "wide.md": Buffer.from(`\ufeff${SOURCES[NOTES]}Señal única.\n`.replaceAll("\n", "\r\n"), "utf16le"),
    "old.txt": Buffer.from("La compresión ahorra espacio en el cañón.\n", "latin1"),
    "open.pdf": makePdf([SOURCES[NOTES].replace(". ", ".\n")]),
  };
  const session = await lesson({ files, sources: ["locked.pdf"] });
  assert.match(await session.prompt(), /locked\.pdf: the PDF is encrypted/);
  await session.answer("wide.md\nold.txt\nopen.pdf");
  assert.match(
    await session.prompt(),
    /`\[\[page N\]\]`[\s\S]*Señal única[\s\S]*compresión ahorra espacio en el cañón/,
  );
  await session.runTo();
  assert.match(await session.prompt(), /^Unit 1 of 3/m);
});

test("a long request for a file, or a list with a mistyped path, is not mistaken for the material", async () => {
  const session = await lesson({ sources: [] });
  const gone = `./${"term one/".repeat(22)}my notes.pdf`;
  await session.answer(gone);
  assert.match(await session.prompt(), /I could not read:[\s\S]*my notes\.pdf/);
  await session.answer(`Please use ${NOTES} for this. ${"It is what our teacher gave us. ".repeat(7)}`);
  assert.match(await session.prompt(), /A run is a stretch/);
});

test("a student who leaves the objective to the tutor is not asked again", async () => {
  const session = await lesson({ tutor: { vague: true } });
  await session.runTo();
  await session.answer("next");
  const again = await session.step(({ result }) => Object.assign(result, { plan: null, question: "But which?" }));
  assert.match(again.problems.join(), /left the choice to you/);
  assert.equal((await session.step()).accepted, true);
});

test("going back cannot earn mastery with a Tier 3 exercise that was answered or skipped before", async () => {
  const session = await lesson();
  await session.study(
    "closing",
    student({ answers: { [EXERCISES[6].prompt]: WRONG, [EXERCISES[7].prompt]: "skip" }, retry: WRONG }),
  );
  await runtime.redo(session.place, "VERIFY");
  assert.ok((await session.prompt()).includes(EXERCISES[6].prompt));
  const keep = ({ result }) => {
    for (const at of [6, 7]) result.exercises[at].prompt = EXERCISES[at].prompt;
  };
  assert.match((await session.step(keep)).problems.join(), /^The student has met X7 before.*X8 before/);
  assert.equal((await session.step()).accepted, true);
  await session.study(undefined, () => "skip");
  assert.match(session.state().outcome, /\(unverified\)$/);
});
