import assert from "node:assert/strict";
import { test } from "node:test";
import * as runtime from "../../src/runtime/index.ts";
import { verify } from "../../src/runtime/verify/index.ts";
import { subjectsAt } from "../../src/runtime/verify/subject.ts";
import { devSession } from "../modes/dev-session.js";
import { researchSession } from "../modes/research-session.js";
import { CODE_FILE } from "../support/dev-agent.js";
import { learnAgent, verdictFor } from "../support/learn-agent.js";
import { open } from "../support/project.js";

const CONTRACT = "output/pack/_agent/learning-contract.md";
const [BRIEF, MAP] = ["question-brief", "domain-map"].map((name) => `output/pack/deliverables/${name}.md`);
const REPORT = "output/pack/_agent/review-reports/task01-evaluation.md";

const failing =
  (kind = "method", text = "nothing is left out") =>
  (work) =>
    Object.assign(work, { reply: verdictFor(work.prompt, kind).replace("nothing is left out", text) });
const writing = (files) => (work) => Object.assign(work.files, files);
const verdicts = (session) => session.log().filter(({ result }) => ["PASS", "FAIL"].includes(result)).length;
const toClose = (prompt) => prompt.match(/(?<=^- C\d+: An earlier critic's objection is closed).*/gm) ?? [];

async function assertVerifies({ root }) {
  assert.deepEqual((await verify(subjectsAt(root)[0])).problems, []);
}

/** A learn session whose contract "One." has failed. `pad` hands it in again with other white space. */
async function failedContract(judge = failing()) {
  const session = await open();
  await session.step(writing({ [CONTRACT]: "One.\n" }));
  await session.step(judge);
  session.pad = () => session.step(writing({ [CONTRACT]: `${session.read(CONTRACT)} \n` }));
  return session;
}

test("work that changes only in white space goes back to its author, then to the person, and no critic is paid", async () => {
  const session = await failedContract();
  await session.pad();
  assert.equal(session.state().step, "plan");
  assert.match(await session.prompt(), /unchanged since it failed GATE_1_LEARN[\s\S]*- \[method\] C1: nothing is left/);
  await session.pad();
  assert.match(await session.prompt(), /the same work again[\s\S]*nothing is left out/);
  assert.deepEqual((await session.due()).options, ["retry", "override", "abort", "rejudge"]);
  assert.equal(verdicts(session), 1);
  await session.answer("override");
  await session.runTo();
  assert.match(session.state().outcome, /\(override: GATE_1_LEARN\)$/);
  await assertVerifies(session);
});

test("each later critic must answer every earlier failure, and cannot pass with one unmet", async () => {
  const session = await failedContract();
  await session.step();
  await session.step(failing("domain", "expiry is wrong"));
  await session.runTo("contract");
  assert.deepEqual(toClose(await session.prompt()), [
    ": [method] C1: nothing is left out.",
    ": [domain] C1: expiry is wrong.",
  ]);
  const replying = async (from, to) =>
    (await session.step((work) => Object.assign(work, { reply: work.reply.replace(from, to) }))).problems.join();
  assert.match(await replying(/- C6:.*\n/, ""), /expected one line "- C6: met"/);
  assert.match(await replying("C5: met", "C5: unmet"), /found C5 unmet/);
  await session.step();
  assert.equal(session.view().gates.GATE_1_LEARN, "pass");

  await runtime.redo(session.place, "PLANNING");
  await session.step();
  assert.deepEqual(toClose(await session.prompt()), []);
});

test("a version that failed is known again after a consultant, a redo and another version's pass", async () => {
  const session = await failedContract(failing("domain"));
  await session.step();
  await session.pad();
  assert.equal(session.state().step, "plan");
  await runtime.redo(session.place, "PLANNING");
  await session.pad();
  assert.equal(session.state().step, "plan");
  await session.runTo("task01.build");

  await runtime.redo(session.place, "PLANNING");
  for (const text of ["One.", "One. ", " One."]) await session.step(writing({ [CONTRACT]: text }));
  assert.match(await session.prompt(), /did not pass the plan[\s\S]*\[domain\] C1/);
  assert.deepEqual([verdicts(session), session.view().gates.GATE_1_LEARN], [2, "fail"]);
  await session.answer("override");
  await session.runTo();
  await assertVerifies(session);
});

test("guidance alone buys no new critic, and the person can then have the same work judged with their words", async () => {
  const session = await failedContract();
  for (const _ of [1, 2]) await session.pad();
  await session.answer("retry");
  await session.answer("The critic is wrong: I want no bounds.");
  for (const _ of [1, 2]) assert.ok((await session.step((work) => Object.assign(work, { files: {} }))).accepted);
  assert.deepEqual([verdicts(session), (await session.due()).options.at(-1)], [1, "rejudge"]);
  await session.answer("rejudge");
  assert.match(await session.prompt(), /I want no bounds[\s\S]*C5: .*only that or the user's words can close it/);
  await session.runTo();
  assert.equal(session.state().outcome, `SUCCESS:${session.place.id}`);
});

test("the person can have blocked work judged again without a word, and that critic hears the objections", async () => {
  const padded = await failedContract();
  for (const _ of [1, 2]) await padded.pad();
  const revised = await failedContract();
  for (const text of ["Two.", "Three."]) {
    await revised.step(writing({ [CONTRACT]: text }));
    await revised.step(failing());
  }
  for (const session of [padded, revised]) {
    await session.answer("rejudge");
    assert.match(toClose(await session.prompt()).join(), /unchanged but for white space.*nothing is left out/);
    await session.runTo();
    assert.equal(session.state().outcome, `SUCCESS:${session.place.id}`);
    await assertVerifies(session);
  }
});

test("the answer to a critic's question lets the same work be judged again", async () => {
  const session = await failedContract((work) => {
    work.reply = work.reply.replace("PASS", "HUMAN_REQUIRED").replace("QUESTIONS: none", "QUESTIONS: Which cache?");
  });
  await session.answer("retry");
  await session.answer("A CDN.");
  await session.step((work) => Object.assign(work, { files: {} }));
  assert.match(await session.prompt(), /A CDN\.[\s\S]*C5: .*Open question: Which cache\?/);
});

test("a diff that a later step makes is compared too, whatever blank lines and spaces do to it", async () => {
  const session = await devSession({ depth: "quick" });
  await session.go("review");
  await session.step(failing());
  await session.step(writing({ [CODE_FILE]: `\n${session.read(CODE_FILE).replace("{", "{\n\n   ")}\n` }));
  await session.go("revise");
  assert.match(await session.prompt(), /unchanged since it failed CRITIQUE_LIBRE/);
  assert.equal(session.state().visits.review, 1);
  await session.go("review");
  assert.equal(toClose(await session.prompt()).length, 1);
});

test("a seat closes its own objections, and an overridden design is not judged again while it stays the same", async () => {
  const same = (work) => Object.assign(work.result.design, { data_flow: "In and out." });
  const security = (work, { branch }) => branch === "security" && failing()(work);
  const session = await devSession({ depth: "deep", edits: { "design.panel": security } });
  await session.go("design.panel");
  await session.go("design");
  await session.step(same);
  const asked = session.state().actions.filter(({ prompt }) => toClose(session.read(session.file(prompt.path)))[0]);
  assert.deepEqual(
    asked.map(({ branch }) => branch),
    ["security"],
  );

  await session.go("design");
  await session.step(same);
  await session.answer("override");
  await session.go("plan.panel");
  for (const _ of [1, 2, 3]) await session.step(failing());
  await session.step(same);
  assert.deepEqual([session.state().step, session.state().gates.GATE_2_DEV], ["plan", "fail"]);
  assert.deepEqual(Object.values(session.state().caveats), ["override: GATE_2_DEV"]);
});

test("a change in one critic's share does not send another's failed share to a new critic", async () => {
  const more = Array.from({ length: 8 }, (_, at) => ({ id: `F${at + 4}`, claim: `Point P${at}.`, support: ["P5"] }));
  const triangulate = (work) => work.result.findings.push(...more);
  const session = await researchSession({ edits: { triangulate } });
  await session.go("triangulate.review");
  await session.step();
  await session.step(failing());
  more[0].claim = "Another point.";
  await session.step(triangulate);
  assert.equal(session.state().step, "triangulate");
  more[7].claim = "A mended point.";
  await session.step(triangulate);
  const prompts = session.state().actions.map(({ prompt }) => session.read(session.file(prompt.path)));
  assert.deepEqual(
    prompts.map((prompt) => toClose(prompt).length),
    [1, 1],
  );
});

async function failedTask() {
  const session = await open({ agent: learnAgent({ failures: { task01: 1 } }) });
  await session.runTo("task01.repair");
  session.failed = { [BRIEF]: `${session.read(BRIEF)}\n`, [MAP]: ` ${session.read(MAP)}` };
  return session;
}

test("an evaluator answers each fix that it required, and cannot pass with one unmet", async () => {
  const session = await failedTask();
  await session.step();
  assert.match(await session.prompt(), /^- C1: Fix 1 \(coverage\) of round 1 in .*task01-evaluation\.md$/m);
  const answering = async (criteria) =>
    (await session.step(({ result }) => Object.assign(result, { criteria }))).problems;
  assert.match((await answering([]))[0], /answer C1 once/);
  assert.match((await answering([{ id: "C1", met: false, reason: "Still absent." }]))[0], /C1 is unmet, yet no score/);
  assert.ok((await session.step()).accepted);
});

test("a repair in white space is refused, and if the person lets it stand the task ends as a low-quality pass", async () => {
  const session = await failedTask();
  for (const _ of [1, 2, 3]) assert.match((await session.step(writing(session.failed))).problems[0], /already failed/);
  await session.answer("retry");
  await session.answer("Leave it as it is.");
  for (const _ of [1, 2]) await session.step(writing(session.failed));
  assert.deepEqual([session.state().step, session.state().memory.task01.rounds.length], ["task02.build", 1]);
  await session.runTo();
  assert.match(session.state().outcome, /\(LOW_QUALITY_PASS: task01\)$/);
  await assertVerifies(session);
});

test("deliverables that are put back to a failed version keep its scores, and the report says so", async () => {
  const session = await failedTask();
  await session.runTo("task02.build");
  for (const [path, text] of Object.entries(session.failed)) session.write(path, text);
  await session.answer("rejudge");
  assert.equal(session.state().step, "task01.repair");
  assert.match(session.read(REPORT), /第 3 次评估\n\n### 判定：FAIL\n\nThe deliverables are again those of round 1/);
  await session.runTo();
  assert.equal(session.state().outcome, `SUCCESS:${session.place.id}`);
  await assertVerifies(session);
});

test("a session does not end while a judged file differs from its accepted copy", async () => {
  const session = await open({ agent: learnAgent({ failures: { task03: 3 } }) });
  await session.runTo("task03.repair");
  const plan = "output/pack/deliverables/transfer-plan.md";
  const failed = Object.fromEntries(
    ["transfer", "application"].map((name) => plan.replace("transfer", name)).map((path) => [path, session.read(path)]),
  );
  for (const step of ["task03.evaluate", "task03.repair", "task03.evaluate"]) await session.runTo(step);
  for (const [path, text] of Object.entries(failed)) session.write(path, text);
  const { id } = await session.due();
  session.write(MAP, "# Changed while the question was open\n");
  await runtime.answer(session.place, id, session.state().driver, "rejudge");
  assert.equal(session.state().outcome, null);
  assert.match(await session.prompt(), /have changed since they were accepted:\n\n.*domain-map\.md/);
});
