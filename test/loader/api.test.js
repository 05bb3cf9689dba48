// The public API, through users' modes.
import assert from "node:assert/strict";
import { test } from "node:test";
import { MANUAL } from "../../src/protocol/action.ts";
import * as runtime from "../../src/runtime/index.ts";
import { parseResumeBlock } from "../../src/runtime/status.ts";
import { begun, DONE, DRAFT, MEMO, modeWith } from "./own-mode.js";

const NODE = JSON.stringify(process.execPath);
const REVIEW = `review: gate({ judges: "draft", criteria: ["It decides."], next: "done" })`;
const outcome = (session) => session.state().outcome.replace(session.place.id, "ID");

test("the memo is checked, judged, revised and written", async () => {
  const session = await begun(MEMO);
  assert.match(await session.prompt(), /Write a memo on: the office move/);
  assert.deepEqual((await session.hand({ text: "TODO" })).problems, ["Leave no TODO in the memo."]);
  await session.hand({ text: "We might move." });
  assert.match(await session.prompt(), /It says what was decided\..*We might move\./s);
  await session.judge("method");
  assert.match(await session.prompt(), /What the critic found/);
  await session.hand({ text: "We move in May, to the <old> mill & barn." });
  await session.judge();
  assert.equal(outcome(session), "SUCCESS:ID");
  assert.equal(session.read(session.file("memo.md")), "# Memo\n\nWe move in May, to the <old> mill & barn.\n");
});

test("a command waits for approval, and its failure goes to the agent until it passes", async () => {
  const command = `${NODE} check.cjs`;
  const session = await begun(
    modeWith(`draft: agent({ ${DRAFT}, tools: "edit", next: "test" }),
      test: run({ command: ${JSON.stringify(command)}, next: { passed: "done", failed: "draft" } }), ${DONE}`),
  );
  session.write(
    "check.cjs",
    `require("fs").writeFileSync("ran", ""); console.log("two is not three"); process.exit(1)`,
  );
  await session.hand({ text: "First." });
  assert.ok((await session.prompt()).includes(command) && !session.has("ran"));
  await session.answer("approve");
  assert.match(await session.prompt(), /two is not three/);
  session.write("check.cjs", "");
  await session.hand({ text: "Second." });
  await session.due();
  assert.equal(outcome(session), "SUCCESS:ID");
});

test("a script of the mode runs from the session's copy, and one item's pass does not lift another's failure", async () => {
  const command = `(c) => ${JSON.stringify(NODE)} + " " + c.session.modeFolder + "/item.cjs " + c.state.item`;
  const after = `(_, c) => c.state.item ? "done" : [{ state: { item: 1 } }, "more"]`;
  const session = await begun({
    ...modeWith(
      `draft: agent({ ${DRAFT}, next: "test" }),
      test: run({ command: ${command}, after: ${after}, next: { more: "test", done: "done" } }), ${DONE}`,
      "state: { item: 0 }",
    ),
    "item.cjs": `process.exit(process.argv[2] === "1" ? 0 : 1)`,
  });
  await session.hand({ text: "First." });
  for (const _ of [0, 1]) await session.answer("approve");
  await session.due();
  assert.match(outcome(session), /^SUCCESS:ID \([^;]* failed\)$/);
});

test("a question routes by its option, and a follow-up reaches the next agent", async () => {
  const session = await begun(
    modeWith(
      `who: ask({ prompt: "who.md", next: "draft" }), draft: agent({ ${DRAFT}, next: "confirm" }),
      confirm: ask({ prompt: "memo.md", options: ["send", "revise", "drop"], followUp: { option: "revise" },
        next: { send: "done", revise: "draft", drop: "abort" } }), ${DONE}`,
      "",
      { "who.md": "Who reads it?", "draft.md": "Write for {{steps.who.answer}}." },
    ),
  );
  await session.answer("the board");
  assert.match(await session.prompt(), /Write for the board\./);
  await session.hand({ text: "We move." });
  assert.deepEqual((await session.due()).options, ["send", "revise", "drop"]);
  await session.answer("revise");
  await session.answer("Name the month.");
  assert.match(await session.prompt(), /Name the month\./);
  await session.hand({ text: "We move in May." });
  await session.answer("drop");
  assert.equal(session.state().status, "aborted");
});

test("branches run side by side, and state and a choice lead on from them", async () => {
  const session = await begun(
    modeWith(
      `draft: agent({ ${DRAFT}, each: ["cost", "risk"], after: (_, { branch }) => ({ append: { seen: branch } }), next: "pick" }),
      pick: choose({ route: ({ state }) => (state.seen.length === 2 ? "all" : "some"), next: { all: "done", some: "abort" } }),
      ${DONE}`,
      "state: { seen: [] }",
      {
        "draft.md": "Weigh the {{branch}}.",
        "memo.md": "{{#each steps.draft}}{{@key}}: {{text}} {{/each}}{{state.seen}}",
      },
    ),
  );
  const [cost, risk] = (await runtime.next(session.place)).actions;
  assert.match(session.read(risk.task_prompt_file), /Weigh the risk\./);
  await session.hand({ text: "low" }, risk);
  await session.hand({ text: "high" }, cost);
  assert.equal(session.read(session.file("memo.md")), "cost: high risk: low risk,cost");
});

test("an observation may wait, use Node's modules and the evidence, and run only its approved commands", async () => {
  const command = JSON.stringify(`${NODE} -p 6*7`);
  const look = `import { readFile } from "node:fs/promises";
    import { containsQuote, outputOf } from "cs-scientist/evidence";
    import { z } from "zod";
    export async function look(context: unknown, bench: any) {
      const refusal = await bench.run("echo other").catch((error: Error) => error.message);
      const notes = z.string().parse(await readFile(bench.root + "/notes.txt", "utf8"));
      return { refusal, quoted: containsQuote(notes, "we  move"), output: outputOf(await bench.run(${command})).trim() };
    }`;
  const files = modeWith(
    `wait: ask({ prompt: "draft.md", next: "look" }),
    look: observe({ commands: [${command}], observe: look, after: ({ quoted }) => quoted ? "found" : "none", next: { found: "done", none: "abort" } }), ${DONE}`,
    "",
    { "lib/look.ts": look, "memo.md": "{{steps.look.output}} {{steps.look.refusal}}" },
  );
  files["mode.ts"] = `import { look } from "./lib/look.js";\n${files["mode.ts"]}`;
  const session = await begun(files, { allowCommands: [JSON.parse(command)] });
  session.write("notes.txt", "In May we move.");
  await session.answer("go");
  await session.due();
  assert.equal(session.read(session.file("memo.md")), "42 Nobody approved this command: echo other");
});

test("an evaluator and a critic give routes, a consultant and a council advise, and an end names the result", async () => {
  const session = await begun(
    modeWith(`draft: agent({ ${DRAFT}, next: "score" }),
      score: evaluator({ ${DRAFT}, id: "SCORE", artifacts: (c) => [c.result("draft")], show: (c) => c.steps.draft.text,
        objections: () => [], unchanged: () => null, next: "opinion" }),
      opinion: critic({ id: "OPINION", criteria: ["It is brief."], show: (c) => c.steps.draft.text,
        after: ({ verdict }) => verdict, next: { PASS: "done", FAIL: "why" } }),
      why: consult({ domain: () => "memos", failures: () => "Too long.", show: (c) => c.steps.draft.text, next: "weigh" }),
      weigh: council({ brief: () => "Where to?", options: () => ["mill", "barn", "shed"], next: "done" }),
      done: end({ finish: (c) => ({ write: { "docs/memo.md": c.steps.draft.text } }), result: "docs/memo.md" })`),
  );
  await session.hand({ text: "We move." });
  await session.hand({ text: "Fine." });
  await session.judge("method");
  const { id, agent_type } = await session.due();
  assert.equal(agent_type, "cs-scientist-consultant");
  const reply = `[RETURN → ${agent_type}]\n---\nROOT_CAUSE: Words.\nCORRECTION: Fewer.\nWHY_APPROACH_FAILED: Many.\n---`;
  await runtime.submit(session.place, id, MANUAL, { reply });
  assert.match(await session.prompt(), /Where to\?.*shed/s);
  await session.answer("decline");
  assert.deepEqual([session.state().resultPath, session.read("docs/memo.md")], ["docs/memo.md", "We move."]);
});

test("a gate shows its critic the files that an editor delivers", async () => {
  const session = await begun(
    modeWith(`draft: agent({ ${DRAFT}, tools: "edit", writes: ["plan.md"], next: "review" }), ${REVIEW}, ${DONE}`),
  );
  session.write("plan.md", "Pack on Friday.");
  await session.hand({ text: "Done." });
  assert.match(await session.prompt(), /=== plan\.md ===\nPack on Friday\./);
});

const OVERREACH = {
  "changes its context": ["(_, c) => { c.session.gates.REVIEW = 'pass'; }", /read only/],
  "changes the state in place": ["(_, c) => { c.state.seen.push(1); }", /not extensible/],
  "returns a gate's status": [`() => ({ gates: { REVIEW: "pass" } })`, /"gates" is no change/],
  "names a route past its gate": [`() => "done"`, /gave the route "done"/],
  "lifts a caveat of the runtime's": ["() => ({ caveats: { review: null } })", /is the runtime's own/],
  "writes the journal": [`(_, c) => ({ write: { [c.session.folder + "/journal.jsonl"]: "" } })`, /runtime's own files/],
  "writes outside the project": [`() => ({ write: { "../x": "" } })`, /must be relative/],
};

for (const [name, [after, cause]] of Object.entries(OVERREACH)) {
  test(`a callback that ${name} is refused, and nothing moves`, async () => {
    const steps = `draft: agent({ ${DRAFT}, after: ${after}, next: "review" }), ${REVIEW}, ${DONE}`;
    const session = await begun(modeWith(steps, "state: { seen: [] }"));
    await assert.rejects(session.hand({ text: "We move." }), cause);
    assert.deepEqual([session.state().seq, session.state().gates], [1, { REVIEW: "pending" }]);
  });
}

test("a question's answer is its option, and the words after one that sends the work back reach the agent", async () => {
  const session = await begun(
    modeWith(
      `draft: agent({ ${DRAFT}, next: "confirm" }),
      confirm: ask({ prompt: "draft.md", options: () => ["revise", "send"], next: { revise: "draft", send: "done" } }), ${DONE}`,
      "",
      { "memo.md": "{{steps.confirm.answer}}" },
    ),
  );
  await session.hand({ text: "We move." });
  await assert.rejects(session.answer("send it to Ann"), /"send" takes no words/);
  await session.answer("revise make it shorter");
  assert.match(await session.prompt(), /What the user wants changed.*make it shorter/s);
  await session.hand({ text: "Move." });
  await session.answer("2");
  assert.equal(session.read(session.file("memo.md")), "send");
});

test("the commands of each branch are put to the person before any agent starts", async () => {
  const steps = `draft: agent({ ${DRAFT}, each: ["a", "b"], commands: ({ branch }) => ["ls " + branch], next: "done" }), ${DONE}`;
  const session = await begun(modeWith(steps, "", { "memo.md": "Done." }));
  assert.match(await session.prompt(), /ls a.*ls b/s);
  await session.answer("approve");
  assert.deepEqual(
    session.state().actions.map(({ access }) => access.commands),
    [["ls a"], ["ls b"]],
  );
});

test("a gate sees the files that were delivered, although `writes` would now name others", async () => {
  const steps = `draft: agent({ ${DRAFT}, writes: ({ state }) => [state.next], after: () => ({ state: { next: "2.md" } }),
    next: "review" }), ${REVIEW}, ${DONE}`;
  const session = await begun(modeWith(steps, `state: { next: "1.md" }`));
  session.write("1.md", "Chapter one.");
  await session.hand({ text: "Done." });
  assert.match(await session.prompt(), /=== 1\.md ===\nChapter one\./);
});

test("a gate may judge a step that only revises", async () => {
  const session = await begun(
    modeWith(`draft: agent({ ${DRAFT}, next: "review" }), fix: agent({ ${DRAFT}, next: "review" }),
      review: gate({ judges: ["draft", "fix"], revise: "fix", criteria: ["It decides."], next: "done" }), ${DONE}`),
  );
  await session.hand({ text: "We might move." });
  await session.judge("method");
  await session.hand({ text: "It is settled." });
  assert.match(await session.prompt(), /=== fix ===\ntext: It is settled\./);
  await session.judge();
  assert.equal(outcome(session), "SUCCESS:ID");
});

test("a check reads all of a long file, and a result's own status may be blocked", async () => {
  const steps = `draft: agent({ prompt: "draft.md", result: z.object({ status: z.enum(["ready", "blocked"]) }),
    check: (_, { file }) => (file("log.txt").endsWith("TODO") ? ["A TODO is left."] : []), next: "done" }), ${DONE}`;
  const session = await begun(modeWith(steps, "", { "memo.md": "{{steps.draft.status}}" }));
  session.write("log.txt", `${"line\n".repeat(500_000)}TODO`);
  assert.deepEqual((await session.hand({ status: "blocked" })).problems, ["A TODO is left."]);
  session.write("log.txt", "");
  await session.hand({ status: "blocked" });
  assert.equal(session.read(session.file("memo.md")), "blocked");
});

test("the block that status prints resumes a mode with a hyphen or a digit in its name", () => {
  const id = "office-move_release-notes2_20260101";
  assert.equal(parseResumeBlock(`SESSION: ${id}\nTOPIC: the move\nNEXT_ACTION: Go on.`), id);
});
