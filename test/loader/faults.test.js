// A callback that throws, never returns or ends the process.
import assert from "node:assert/strict";
import { test } from "node:test";
import { gistOf } from "../../src/hosts/gist.ts";
import { drive } from "../../src/hosts/headless/loop.ts";
import { progressLines } from "../../src/hosts/progress-lines.ts";
import { MANUAL } from "../../src/protocol/action.ts";
import * as runtime from "../../src/runtime/index.ts";
import { sessionIds } from "../../src/store/project.ts";
import { verdictFor } from "../support/learn-agent.js";
import { newProject } from "../support/project.js";
import { begun, DONE, DRAFT, FOLDER, modeWith } from "./own-mode.js";

const HEADLESS = { kind: "headless", token: "run", scope: "test", pid: process.pid };
const drafting = (fields, mode) => modeWith(`draft: agent({ ${DRAFT}, ${fields}, next: "done" }), ${DONE}`, mode);
const SOUND = drafting("quiet: false");
const hasty = (limits) => newProject({ ".cs-scientist/config.json": JSON.stringify({ limits }) });

/** Drives the session as a run does, and gives the roles that were called and the lines that were shown. */
async function run(session) {
  const [called, lines] = [[], []];
  const linesOf = await progressLines(session.place);
  const callAgent = async ({ action, handoff }) => {
    called.push(action.step);
    const isCritic = action.role.endsWith("critic");
    if (!isCritic) session.write(session.file(`actions/${action.id}/result.json`), `{"text": "We move."}`);
    return { kind: "replied", instance: `agent-${action.id}`, reply: isCritic ? verdictFor(handoff) : "", costUsd: 1 };
  };
  const { kind, text } = await drive({
    place: session.place,
    driver: HEADLESS,
    callAgent,
    askPerson: async () => null,
    report: (progress) => lines.push(...linesOf(progress)),
    signal: new AbortController().signal,
  });
  return { kind, text, called, lines };
}

const BUGS = {
  throws: [`() => { throw new Error("no luck"); }`, ":3): no luck."],
  "throws what is no error": [`() => { throw "no luck"; }`, "): no luck."],
  "never returns": ["() => { for (;;); }", "): It did not return within 2 s."],
  "calls process.exit": ["() => process.exit(0)", ":3): It called process.exit"],
};

for (const [name, [check, cause]] of Object.entries(BUGS)) {
  const named = `The mode memo failed at the step draft, in \`check\` (${FOLDER}/mode.ts${cause}`;

  test(`a check that ${name} is named on the manual cycle, and the mended mode takes the same result`, async () => {
    const session = await begun(drafting(`check: ${check}`), { project: hasty({ callback_seconds: 2 }) });
    session.write(session.file("actions/a1/result.json"), `{"text": "We move."}`);
    const { code, stderr } = session.cli(["submit", "a1"]);
    assert.ok(code === 2 && stderr.startsWith(named) && stderr.includes("mode reload --session"), stderr);
    await session.mend(SOUND);
    assert.equal(session.cli(["submit", "a1"]).code, 0);
    assert.equal(session.state().status, "completed");
  });

  test(`a check that ${name} pauses a run, and its agent is not called again`, async () => {
    const project = hasty({ callback_seconds: 2 });
    const session = await begun(drafting(`check: ${check}`), { project, driver: HEADLESS });
    assert.equal((await run(session)).kind, "paused");
    assert.ok(session.state().reason.startsWith(named), session.state().reason);
    await session.mend(SOUND);
    await runtime.resume(session.place, HEADLESS);
    const { status, calls, costUsd } = session.state();
    assert.deepEqual([status, calls, costUsd], ["completed", 1, 1]);
  });
}

test("a critic's reply outlasts a bug in the gate's callback, and resuming unmended says so", async () => {
  const gated = (after) =>
    modeWith(`draft: agent({ ${DRAFT}, next: "review" }),
      review: gate({ judges: "draft", criteria: ["It decides."], after: ${after}, next: "done" }), ${DONE}`);
  const session = await begun(gated("(verdict) => verdict.notes.length"), { driver: HEADLESS });
  assert.deepEqual((await run(session)).called, ["draft", "review"]);
  await assert.rejects(runtime.resume(session.place, HEADLESS), /step review, in `after` \(.*mode\.ts:4\): TypeError/);
  await session.mend(gated("() => null"));
  await runtime.resume(session.place, HEADLESS);
  assert.deepEqual([session.state().status, session.state().gates], ["completed", { REVIEW: "pass" }]);
  assert.equal(session.cli(["verify", "--session", session.place.id]).code, 0);
});

test("a result is accepted although the next step fails, and the session waits for the mend", async () => {
  const files = (template) => ({
    ...drafting("result: z.looseObject({ text: z.string() })"),
    "memo.md": template,
  });
  const session = await begun(files("{{steps.draft.text}}\n{{steps.draft.by}}"));
  const { accepted, notices } = await session.hand({ text: "We move." });
  assert.ok(accepted);
  assert.match(notices[0], /failed at the step done \(.*memo\.md:2\): "by" has no value/);
  await runtime.hint(session.place, "Steering still works.");
  await assert.rejects(runtime.resume(session.place, MANUAL), /"by" has no value/);
  await session.mend(files("{{steps.draft.text}}"));
  assert.equal(session.read(session.file("memo.md")), "We move.");
});

test("a schema's own code, a function among the changes and a wrong return value are the mode's faults too", async () => {
  for (const [fields, cause] of [
    ["result: z.object({ text: z.string().refine(() => { for (;;); }) })", /step draft \(.*did not return/],
    ["after: () => [() => process.exit(0)]", /step draft \(.*mode\.ts:3\): It called process\.exit/],
    [`check: () => "wrong"`, /step draft \(.*`check` must return a list/],
  ]) {
    const session = await begun(drafting(fields), { project: hasty({ callback_seconds: 2 }) });
    await assert.rejects(session.hand({ text: "We move." }), cause);
  }
});

test("a malformed change, a path that may not be written and a route that nothing follows are named, and none is recorded", async () => {
  for (const [fields, cause] of [
    [`after: () => ({ note: "Be brief." })`, /malformed\. note: .*expected object/],
    [`after: () => ({ caveats: { draft: true } })`, /malformed\. caveats\.draft/],
    [`after: () => ({ append: { count: 1 } })`, /state\.count is none/],
    [`after: () => ({ state: { count: new Set([1]) } })`, /A Set or a Map is no JSON/],
    [`after: () => ({ write: { "./memo.md": "" } })`, /may not write "\.\/memo\.md"/],
    [`each: ["cost"], after: () => "abort"`, /gave "abort" as a route/],
  ]) {
    const files = (given) => ({ ...drafting(given, "state: { count: 0 }"), "memo.md": "Done." });
    const session = await begun(files(fields), { driver: HEADLESS });
    assert.deepEqual((await run(session)).called, ["draft"]);
    assert.match(session.state().reason, /^The mode memo failed at the step draft/);
    assert.match(session.state().reason, cause);
    await session.mend(files(fields.replace(/after.*/, "quiet: true")));
    await runtime.resume(session.place, HEADLESS);
    assert.deepEqual([session.state().status, session.state().calls], ["completed", 1]);
  }
});

test("an answer outlasts a bug in its question's callback", async () => {
  const asking = (after) =>
    modeWith(`who: ask({ prompt: "draft.md", after: ${after}, next: "done" }), ${DONE}`, "", {
      "memo.md": "{{steps.who.answer}}",
    });
  const session = await begun(asking("() => nothing"));
  await assert.rejects(session.answer("The board, and the staff."), /step who, in `after`/);
  await session.mend(asking("() => null"));
  await runtime.resume(session.place, MANUAL);
  assert.equal(session.read(session.file("memo.md")), "The board, and the staff.");
});

test("a command that holds one of the user's secrets is refused, since it could never be approved", async () => {
  const project = newProject({ ".env": "API_TOKEN=madeup9f8e7d6c5b4a39281706" });
  const steps = `post: run({ command: ({ file }) => "echo " + file(".env"), next: "draft" }),
    draft: agent({ ${DRAFT}, next: "done" }), ${DONE}`;
  await assert.rejects(begun(modeWith(steps), { project }), /step post .*holds the value of API_TOKEN/);
});

test("a reload says that the mode's folder is gone", async () => {
  const session = await begun(SOUND);
  session.remove(FOLDER);
  assert.match(session.cli(["mode", "reload"]).stderr, /modes\/memo is gone\. Put it back/);
});

test("a first step that fails leaves no session", async () => {
  const project = newProject();
  await assert.rejects(begun(drafting("writes: () => 7"), { project }), /step draft, in `writes`.*must be a list/);
  const circle = modeWith(`a: choose({ route: () => "on", next: { on: "a", off: "done" } }), ${DONE}`, "", {
    "memo.md": "x",
  });
  await assert.rejects(begun(circle, { project }), /failed at the step a .*go round in a circle/);
  assert.deepEqual(sessionIds(project.root), []);
});

test("a title or a gist that fails is named, and stops no work", async () => {
  const session = await begun(drafting("title: () => process.exit(0)", "gist: () => nothing"), { driver: HEADLESS });
  const { kind, lines } = await run(session);
  assert.equal(kind, "finished");
  assert.match(lines[0], /step draft, in `title`.*process\.exit/);
  assert.match((await gistOf(session.place, session.state()))[0], /failed in `gist` \(.*mode\.ts:2\): ReferenceError/);
});

const OBSERVATIONS = {
  rejects: [`observe: async () => { await 0; throw new Error("no luck"); }`, /mode\.ts:3\): no luck/],
  "throws from a timer": [
    `observe: () => new Promise(() => setTimeout(() => nothing))`,
    /mode\.ts:3\): ReferenceError/,
  ],
  "never settles": ["observe: () => new Promise(() => {})", /will never happen/],
  "spins after a wait": ["observe: async () => { await 0; for (;;); }", /did not finish within 5 s/],
  "calls process.exit": ["observe: async () => { await 0; process.exit(0); }", /mode\.ts:3\): It called process\.exit/],
  "has an `after` that throws": ["observe: () => 1, after: () => nothing", /in `after`.*ReferenceError/],
};

for (const [name, [fields, cause]] of Object.entries(OBSERVATIONS)) {
  test(`an observation that ${name} is stopped and put to the person, in a run and on the manual cycle`, async () => {
    const observing = (given) =>
      modeWith(`look: observe({ ${given}, next: "done" }), ${DONE}`, "", { "memo.md": "{{steps.look}}" });
    const session = await begun(observing(fields), { project: hasty({ command_seconds: 5 }), driver: HEADLESS });
    const first = (await run(session)).text;
    await session.answer("retry");
    for (const text of [first, await session.prompt()]) {
      assert.match(text, /The mode memo failed at the step look.*mode reload/);
      assert.match(text, cause);
    }
    await session.mend(observing(`observe: () => "seen"`));
    await session.answer("retry");
    await session.due();
    assert.equal(session.read(session.file("memo.md")), "seen");
  });
}

test("a mended mode gives open actions its prompt and the session its gates, and must keep the current step", async () => {
  const session = await begun(SOUND);
  const renamed = modeWith(`write: agent({ ${DRAFT}, next: "done" }), ${DONE}`, "", { "memo.md": "x" });
  await assert.rejects(session.mend(renamed), /is at the agent step draft, and .* no longer has such a step/);
  const steps = `draft: agent({ ${DRAFT}, next: "review" }), review: gate({ judges: "draft", criteria: ["Good."], next: "done" }), ${DONE}`;
  await session.mend(modeWith(steps, "", { "draft.md": "Be brief." }));
  assert.match(await session.prompt(), /Be brief\./);
  await session.hand({ text: "We move." });
  await session.judge();
  assert.deepEqual([session.state().status, session.state().gates], ["completed", { REVIEW: "pass" }]);
});

test("a mended mode's options and tools reach the action that is open", async () => {
  const asking = (options, tools) =>
    modeWith(`go: ask({ prompt: "draft.md", options: ${options}, next: "draft" }),
      draft: agent({ ${DRAFT}, tools: ${tools}, next: "done" }), ${DONE}`);
  const session = await begun(asking(`["a"]`, `"read"`));
  await session.mend(asking(`["b"]`, `"read"`));
  await session.answer("b");
  await session.mend(asking(`["b"]`, `"edit"`));
  assert.deepEqual(
    session.state().actions.map(({ access }) => access),
    [{ project: true }],
  );
});
