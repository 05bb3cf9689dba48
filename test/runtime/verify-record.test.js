import assert from "node:assert/strict";
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { verify } from "../../src/runtime/verify/index.ts";
import { subjectsAt } from "../../src/runtime/verify/subject.ts";
import { readJournal } from "../../src/store/replay.ts";
import { begun, DONE, DRAFT, modeWith } from "../loader/own-mode.js";
import { researchSession } from "../modes/research-session.js";
import { forgeable } from "../support/forge.js";
import { learnAgent, verdictFor } from "../support/learn-agent.js";
import { newProject, open } from "../support/project.js";

const problemsOf = async ({ root }) => (await verify(subjectsAt(root)[0])).problems.map(({ text }) => text).join("\n");

test("a gate that passes on a worker's result, with no critic's verdict, fails", async () => {
  const session = await open();
  await session.runTo();
  assert.equal(await problemsOf(session), "");
  const { events, rechain } = forgeable(session);
  const judged = events.find(({ type }) => type === "gate_judged");
  judged.action = events.find(({ action }) => action?.role === "question-planner").action.id;
  rechain();
  assert.match(await problemsOf(session), /GATE_1_LEARN passed at \w+ on the word of question-planner/);
});

test("a failed evaluation that is recorded as a pass fails", async () => {
  const session = await open({ agent: learnAgent({ failures: { task01: 1 } }) });
  await session.runTo();
  const { event, rechain } = forgeable(session);
  event("gate_judged", ({ verdict }) => verdict === "FAIL").verdict = "PASS";
  rechain();
  assert.match(await problemsOf(session), /task01 passed at \w+ on an evaluation that objects.*under 4/s);
});

test("a tag that rests on cs-scientist's own output fails", async () => {
  const session = await researchSession({ survey: true });
  await session.go();
  forgeable(session).asOwnOutput(["The study", "The manual"]);
  assert.match(
    await problemsOf(session),
    /^F1 is tagged VERIFIED, and its sources earn HYPOTHESIS.*\nF2 is tagged FACT/,
  );
});

test("a session that has lost both its journal and its state is not passed over", async () => {
  const session = await open();
  for (const name of ["journal.jsonl", "session_state.json"]) session.remove(session.file(name));
  assert.match(await problemsOf(session), /journal.jsonl is missing/);
  assert.deepEqual((await verify(subjectsAt(session.root)[0])).checked, { chain: 0 });
});

/** A session as it is before a commit, with the files as that commit leaves them. */
async function beforeCommit() {
  const session = await open();
  const paths = ["journal.jsonl", "session_state.json", "activity_log.jsonl", "goals.md"].map(session.file);
  const texts = () => paths.map((path) => [path, session.read(path)]);
  const put = (files) => {
    for (const [path, text] of files) session.write(path, text);
  };
  const earlier = texts();
  await session.step();
  const later = texts();
  put(earlier);
  return { session, later, put };
}

test("a commit that lands after the journal was read fails nothing", async (t) => {
  const { session, later, put } = await beforeCommit();
  const { openSync } = fs;
  const opening = t.mock.method(fs, "openSync", (path, ...rest) => {
    if (path.endsWith("session_state.json")) put(later.splice(0));
    return openSync(path, ...rest);
  });
  syncBuiltinESMExports();
  const { problems, head } = await verify(subjectsAt(session.root)[0], { strict: true });
  opening.mock.restore();
  syncBuiltinESMExports();
  assert.deepEqual([problems, later, head], [[], [], readJournal(session.place).lines.at(-1).hash]);
});

test("a commit that is half written is waited for", async () => {
  const { session, later, put } = await beforeCommit();
  const [[journal, text]] = later;
  fs.mkdirSync(join(session.root, session.file(".lock")));
  session.write(journal, text.slice(0, -40));
  const verifying = verify(subjectsAt(session.root)[0], { strict: true });
  put(later);
  session.remove(session.file(".lock"));
  assert.deepEqual((await verifying).problems, []);
});

test("an override and a waiver are each listed under their kind, and fail nothing", async () => {
  const doubt = (work) => {
    work.reply = verdictFor(work.prompt)
      .replace("PASS\n", "HUMAN_REQUIRED\n")
      .replace(/(?:HUMAN_QUESTIONS:.*\n)?PASS_NOTES:/, "HUMAN_QUESTIONS:\n- Is this the question?\nPASS_NOTES:");
  };
  const session = await researchSession({ depth: "standard", angles: 5, edits: { "scope.review": doubt } });
  for (const choice of ["override", "waive"]) {
    await session.go();
    await session.answer(choice);
  }
  const { problems, notes } = await verify(subjectsAt(session.root)[0], { strict: true });
  const listed = (kind) => notes.flatMap((note) => (note.kind === kind ? note.text : []));
  assert.deepEqual([problems, listed("override")], [[], ["GATE_1"]]);
  assert.deepEqual(listed("waiver"), ["6 of 15 sources"]);
});

test("a user's mode gets --run from its run step, and its proofs are checked", async () => {
  const command = `"${process.execPath}" check.cjs`;
  const after = `(_, c) => ({ proofs: [{ kind: "quotes", file: c.result("draft"), from: "notes.md" }] })`;
  const session = await begun(
    modeWith(`draft: agent({ prompt: "draft.md", result: z.object({ text: z.string(), quote: z.string() }), after: ${after}, next: "test" }),
      test: run({ command: ${JSON.stringify(command)}, next: { passed: "done", failed: "draft" } }), ${DONE}`),
    { project: newProject({ "check.cjs": "", "notes.md": "The office moves in May." }) },
  );
  await session.hand({ text: "We move.", quote: "The office moves in May." });
  await session.answer("approve");
  await session.due();
  const checked = () => session.cli(["verify", "--run", "--strict"]);
  assert.match(checked().stdout, /verified.*1 command/s);
  session.write("check.cjs", "process.exit(3)");
  session.write("notes.md", "The office stays.");
  assert.match(checked().stdout, /FAIL drift +notes\.md no longer holds.*FAIL run .*exited with 3/s);
});

test("a malformed proof is refused when the mode gives it", async () => {
  const after = `() => ({ proofs: [{ kind: "quotes", fiel: "x" }] })`;
  const session = await begun(modeWith(`draft: agent({ ${DRAFT}, after: ${after}, next: "done" }), ${DONE}`));
  const said = await session.hand({ text: "We move." }).then(JSON.stringify, ({ message }) => message);
  assert.match(said, /step draft.*A change is malformed\. proofs.*fiel/s);
});
