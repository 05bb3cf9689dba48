import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { validateKnowledge } from "../../src/evidence/knowledge/validate.ts";
import { drive } from "../../src/hosts/headless/loop.ts";
import { layOut, player } from "../../src/hosts/replay/player.ts";
import { MANUAL } from "../../src/protocol/action.ts";
import * as runtime from "../../src/runtime/index.ts";
import { peek } from "../../src/store/load.ts";
import { CODE_FILE, codeText, REQUEST, TEST_FILE, testText } from "../support/dev-agent.js";
import { verdictFor } from "../support/learn-agent.js";
import { newProject } from "../support/project.js";
import { devSession } from "./dev-session.js";

const failOnce = (work, { visit }) => visit === 1 && Object.assign(work, { reply: verdictFor(work.prompt, "method") });

function assertPromptsAreSmall({ prompts }) {
  for (const { step, text } of prompts) {
    const size = Buffer.byteLength(text.split("## Action a")[0]);
    assert.ok(size <= 6144, `${step} has ${size} bytes`);
  }
}

test("two tasks that share a test file go through all seven phases, with no git", async () => {
  const session = await devSession({
    depth: "standard",
    tasks: 2,
    edits: { "plan.review": failOnce, review: failOnce },
  });
  await session.go();
  const planning = "design design.review plan plan.review";
  const task = "task tests red code green";
  assert.equal(
    session.trail.join(" "),
    `scope scope.review ?APPROVE_COMMAND baseline ${planning} ${planning} ?PLAN ${task} ${task} verify break break.run review revise verify review current`,
  );
  assert.match(session.prompts.find(({ step }) => step === "review").text, /^\+test\("halve[\s\S]*/m);

  assert.equal(session.state().outcome, `SUCCESS:${session.place.id}`);
  assert.equal(
    new Set(session.log().flatMap((entry) => (entry.action_type === "phase_enter" ? entry.phase : []))).size,
    7,
  );
  assert.deepEqual(validateKnowledge(session.read(session.file("knowledge_base.md"))), []);
  assert.match(session.read(session.file("plan.md")), /## Task T2: Add halve/);
  assert.match(
    session.read(session.file("knowledge_base.md")),
    /\[DECISION\].*Discarded: BigInt[\s\S]*\[VERIFIED: halve gives half its input\]/,
  );
  assert.doesNotMatch(session.read(session.file("journal.jsonl")), /BigInt|cannot be scaled|gives twice|Add halve/);
  assertPromptsAreSmall(session);
});

test("a quick change", async (t) => {
  const session = await devSession({ files: { ".gitignore": "dist\n" } });
  await session.go();

  await t.test("takes five calls and one question", () => {
    assert.equal(session.state().outcome, `SUCCESS:${session.place.id}`);
    assert.equal(session.state().calls, 5);
    assert.deepEqual(
      session.trail.filter((step) => step.startsWith("?")),
      ["?PLAN"],
    );
    assert.deepEqual(session.state().gates, { GATE_1_DEV: "pass", GATE_2_DEV: "pass" });
    assertPromptsAreSmall(session);
  });

  await t.test("can be recorded, and its replay really goes red and then green", async () => {
    const out = newProject({ "topic.md": REQUEST });
    const folder = join(out.root, "example");
    const args = [
      "--import",
      "tsx",
      "scripts/record-example.js",
      session.root,
      join(out.root, "topic.md"),
      "Scripted.",
      folder,
    ];
    const cwd = fileURLToPath(new URL("../..", import.meta.url));
    const { status, stderr } = spawnSync(process.execPath, args, { cwd, encoding: "utf8" });
    assert.equal(status, 0, stderr);
    const recording = { ...JSON.parse(readFileSync(join(folder, "recording.json"), "utf8")), folder };
    const stage = newProject();
    layOut(recording, stage.root, recording.project);
    const driver = { kind: "replay", token: "replay", scope: "replay", pid: process.pid };
    const request = { mode: "dev", topic: REQUEST, settings: recording.settings, allowCommands: recording.commands };
    const place = await runtime.start(stage.root, request, driver);
    await drive({ place, driver, ...player(recording), report() {}, signal: new AbortController().signal });
    assert.equal(peek(place).outcome, `SUCCESS:${place.id}`);
    assert.match(
      stage.read(`.cs-scientist/${place.id}/activity_log.jsonl`),
      /red of task 1.*TESTS_FAILED[\s\S]*green of task 1.*TESTS_PASSED/,
    );
    assert.deepEqual([stage.read(".gitignore"), stage.read(CODE_FILE)], ["dist\n", codeText(1)]);
  });

  await t.test("is reopened by a bug, which needs a regression test that fails", async () => {
    await runtime.bug(session.place, "Halving is missing.", MANUAL);
    assert.deepEqual(session.state().gates, { GATE_1_DEV: "pending", GATE_2_DEV: "pending" });
    assert.match(await session.prompt(), /Halving is missing\./);
    const { problems } = await session.step(({ result }) =>
      Object.assign(result.plan.tasks[0], { tests: [], no_new_behaviour: "A fix." }),
    );
    assert.match(problems.join(), /regression test/);
    Object.assign(session.edits, {
      brief: ({ result }) => Object.assign(result.plan.tasks[0].tests[0], { name: "halve gives half its input" }),
      tests: ({ files }) => Object.assign(files, { [TEST_FILE]: testText(2), [CODE_FILE]: codeText(1, 2) }),
      code: ({ files }) => Object.assign(files, { [CODE_FILE]: codeText(2) }),
    });
    await session.go();
    assert.equal(session.state().outcome, `SUCCESS:${session.place.id}`);
    assert.match(session.read(session.file("summary-bug-1.md")), /`halve gives half its input` passes/);
    assert.match(session.read(session.file("summary.md")), /`double gives twice its input` passes/);
  });
});

test("redo resets the later gates, keeps the files, and does not ask finished tests to fail again", async () => {
  const session = await devSession({ depth: "standard", yes: true });
  await session.go("review");
  await assert.rejects(runtime.redo(session.place, "DOCUMENT"), /DOCUMENT/);
  await runtime.redo(session.place, "DESIGN");
  assert.deepEqual(session.state().gates, { GATE_1_DEV: "pass", GATE_2_DEV: "pending" });
  assert.equal(session.read(CODE_FILE), codeText(1));
  session.edits.design = ({ result }) => Object.assign(result.design, { decisions: [] });
  session.edits.tests = (work) => Object.assign(work, { files: {} });
  await session.go();
  assert.equal(session.state().outcome, `SUCCESS:${session.place.id}`);
  assert.match(session.read(session.file("knowledge_base.md")), /\[SUPERSEDED\] Plain numbers/);
  assert.deepEqual(validateKnowledge(session.read(session.file("knowledge_base.md"))), []);
});

test("a long request is stored whole, and the state holds one line of it", async () => {
  const topic = `Double it.\n${"More detail.\n".repeat(1000)}THE END`;
  const project = newProject();
  const place = await runtime.start(project.root, { mode: "dev", topic }, MANUAL);
  assert.match(peek(place).topic, /^Double it\..{1,160}$/);
  assert.equal(project.read(`.cs-scientist/${place.id}/request.md`), topic);
  assert.match(project.read(`.cs-scientist/${place.id}/actions/a1/prompt.md`), /Read all of `\S+request\.md`/);
});
