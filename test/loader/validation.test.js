import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { modes } from "#modes";
import { loadMode } from "../../src/loader/load.ts";
import { faultsOf } from "../../src/loader/validate.ts";
import { DONE, DRAFT, FOLDER, MEMO, modeWith, refusal, trusted } from "./own-mode.js";

const drafting = (fields, others = "") => `draft: agent({ ${DRAFT}, ${fields} }), ${others && `${others},`} ${DONE}`;
const then = (step) => drafting(`next: "second"`, `second: ${step}`);
const asking = (fields) => then(`ask({ prompt: "draft.md", ${fields} })`);
const PLAIN = drafting(`next: "done"`);

const STEP_FAULTS = {
  "an unknown key": [drafting(`chek: () => [], next: "done"`), "draft", 'no key "chek". Did you mean "check"?'],
  "an unknown inner key": [
    asking(`options: ["a"], followUp: { option: "a", titel: "x" }, next: { a: "done" }`),
    "second",
    'no key "titel" in `followUp`. Did you mean "title"?',
  ],
  "a wrong type": [drafting(`writes: "memo.md", next: "done"`), "draft", "`writes` must be a list of strings"],
  "a missing route": [drafting(""), "draft", "`next` is missing"],
  "an async check": [
    drafting(`check: async () => [], next: "done"`),
    "draft",
    "`check` must be a function, and not an async",
  ],
  "a plain object for a step": [then(`{ next: "done" }`), "second", "It is no step"],
  "a result that is no zod object": [
    drafting(`result: z.string(), next: "done"`),
    "draft",
    "`result` must be a zod object",
  ],
  "a dangling route": [
    drafting(`next: "dnoe"`),
    "draft",
    '`next` names "dnoe", which is no step. Did you mean "done"?',
  ],
  "a gate that is passed by": [
    drafting(`next: "done"`, `review: gate({ judges: "draft", criteria: ["Good."], next: "done" })`),
    "review",
    "No route leads here",
  ],
  "a path with no end": [
    drafting(`after: () => "a", next: { a: "done", b: "spin" }`, `spin: agent({ ${DRAFT}, next: "spin" })`),
    "spin",
    "No path leads from here to an end",
  ],
  "a mode that can only abort": [
    `draft: agent({ ${DRAFT}, next: "abort" })`,
    "draft",
    "No path leads from here to an end",
  ],
  "a step named abort": [`abort: agent({ ${DRAFT}, next: "done" }), ${DONE}`, "abort", "is reserved"],
  "a step with a slash in its name": [`"a/b": agent({ ${DRAFT}, next: "done" }), ${DONE}`, "a/b", "A step's name is"],
  "a step named like one that the runtime adds": [
    then(
      `gate({ judges: "draft", criteria: ["Good."], next: "second.blocked" }), "second.blocked": agent({ ${DRAFT}, next: "done" })`,
    ),
    "second.blocked",
    "The runtime adds a step of this name to second",
  ],
  "a missing prompt": [
    drafting(`prompt: "darft.md", next: "done"`),
    "draft",
    'no file "darft.md". Did you mean "draft.md"?',
  ],
  "routes that nothing chooses among": [drafting(`next: { a: "done", b: "draft" }`), "draft", "Nothing chooses among"],
  "branches with routes and no join": [
    drafting(`each: ["x"], after: () => "a", next: { a: "done" }`),
    "draft",
    "Add `join`",
  ],
  "routes that are not the options": [
    asking(`options: ["yes", "no"], next: { yes: "done", nope: "draft" }`),
    "second",
    "must be yes, no, and are yes, nope",
  ],
  "routes from a free answer": [asking(`next: { yes: "done" }`), "second", "Nothing chooses among"],
  "a command's routes by other names": [
    then(`run({ command: "true", next: { ok: "done", failed: "draft" } })`),
    "second",
    "must be passed, failed",
  ],
  "a follow-up to no option": [
    asking(`options: ["yes"], followUp: { option: "no" }, next: { yes: "done" }`),
    "second",
    '`followUp` names "no"',
  ],
  "an approval by no option": [
    asking(`options: ["yes"], approves: { option: "ok", commands: () => [] }, next: "done"`),
    "second",
    '`approves` names "ok"',
  ],
  "a gate with no criteria": [
    then(`gate({ judges: "draft", criteria: [], next: "done" })`),
    "second",
    "`criteria` must be",
  ],
  "a gate that judges no step": [
    then(`gate({ judges: "drafts", criteria: ["Good."], next: "done" })`),
    "second",
    '`judges` names "drafts"',
  ],
  "a gate that judges a later step": [
    then(`gate({ judges: "third", criteria: ["Good."], next: "third" }), third: agent({ ${DRAFT}, next: "done" })`),
    "second",
    "cannot have run before it",
  ],
  "a gate that would see only an editor's report": [
    drafting(`tools: "edit", next: "review"`, `review: gate({ judges: "draft", criteria: ["Good."], next: "done" })`),
    "review",
    "list the files in `writes` of draft",
  ],
  "a gate whose failure would go back to a command": [
    then(
      `run({ command: "ls", next: "third" }), third: gate({ judges: ["second", "draft"], criteria: ["Good."], next: "done" })`,
    ),
    "third",
    "Put the agent first",
  ],
  "a gate that would not see its reviser's work": [
    then(
      `gate({ judges: "draft", revise: "fix", criteria: ["Good."], next: "done" }), fix: agent({ ${DRAFT}, next: "second" })`,
    ),
    "second",
    "Add fix to `judges`",
  ],
  "a check that is undefined": [drafting(`check: ({}).checkMemo, next: "done"`), "draft", "`check` is undefined"],
  "a file that may not be written": [drafting(`writes: ["./memo.md"], next: "done"`), "draft", 'names "./memo.md"'],
  "a result that JSON cannot hold": [
    drafting(`result: z.object({ text: z.string(), due: z.date() }), next: "done"`),
    "draft",
    "has a z.date()",
  ],
  "an unknown tool": [drafting(`tools: "shell", next: "done"`), "draft", '`tools` must be "read", "edit", "web"'],
  "an unknown role": [drafting(`role: "cs-scientist-critic", next: "done"`), "draft", "There is no role"],
  "a tool beyond the role": [
    drafting(`role: "question-planner", tools: "web", next: "done"`),
    "draft",
    "no tool for web",
  ],
  "a document outside the session": [
    `draft: agent({ ${DRAFT}, next: "done" }), done: document({ template: "memo.md", path: "../../memo.md" })`,
    "done",
    "must be relative",
  ],
  "a document over the runtime's own file": [
    `draft: agent({ ${DRAFT}, next: "done" }), done: document({ template: "memo.md", path: "goals.md" })`,
    "done",
    "the runtime's own files",
  ],
};

for (const [name, [steps, step, cause]] of Object.entries(STEP_FAULTS)) {
  test(`${name} is refused with the mode, the file and the step`, async () => {
    const message = await refusal(modeWith(steps));
    assert.ok(message.startsWith(`The mode memo has 1 fault:\n- ${FOLDER}/mode.ts, step ${step}: `), message);
    assert.ok(message.includes(cause), message);
  });
}

test("faults of the mode as a whole are refused", async () => {
  for (const [fields, cause] of [
    ["api: 2", /`api` is 2, and this release knows only 1\. Upgrade/],
    ["api: undefined", /`api` is missing/],
    [`descripton: "x"`, /no key "descripton"\. Did you mean "description"/],
    [`triggers: [{ pattern: "hello" }]`, /`triggers` is only for the modes that come with/],
    ["state: { seen: new Set() }", /`state` must be an object of plain JSON/],
    ["state: { request: null }", /"request" is the runtime's own/],
    [`phases: { WRITE: "Write it" }`, /the first step, draft, needs a `phase`/],
  ])
    assert.match(await refusal(modeWith(PLAIN, fields)), cause);
  const undeclared = modeWith(drafting(`phase: "WRIT", next: "done"`), `phases: { WRITE: "Write it" }`);
  assert.match(await refusal(undeclared), /step draft: `phase` names "WRIT".*"WRITE"/);
  assert.match(await refusal({ ...MEMO, "mode.ts": "export const mode = {};" }), /exports no mode/);
});

test("a template that cannot be filled in is refused with its line", async () => {
  for (const [file, text, cause] of [
    ["draft.md", "{{input}", /Handlebars cannot read/],
    ["draft.md", "{{#if input}}", /Handlebars cannot read/],
    ["draft.md", "{{#if input}}{{/each}}", /if doesn't match each/],
    ["draft.md", "{{upper input}}", /no helper "upper"/],
    ["draft.md", "{{> memo}}", /cannot include another/],
    ["draft.md", "{{inptu}}", /no variable "inptu"\. Did you mean "input"/],
    ["draft.md", "{{state.count}}", /no key of the state "count"/],
    [
      "draft.md",
      "{{steps.draft.text}}",
      /draft has no result when this is first filled in\. Put \{\{#if steps\.draft\}\}/,
    ],
    ["memo.md", "{{#if steps.drafts}}x{{/if}}", /no step "drafts"/],
    ["memo.md", "{{steps.draft.txet}}", /no field of draft "txet"\. Did you mean "text"/],
    ["memo.md", "{{#each steps.critic.failures}}{{text}} {{@root.inptu}}{{/each}}", /no variable "inptu"/],
    ["memo.md", "{{steps.draft}}", /steps\.draft is an object/],
  ]) {
    const message = await refusal({ ...MEMO, [file]: `First line\n${text}` });
    assert.ok(message.includes(`1 fault:\n- ${FOLDER}/${file}:2, step `), message);
    assert.match(message, cause);
  }
  assert.match(await refusal({ ...MEMO, "draft.md": " \n" }), /draft\.md, step draft: The file is empty/);
});

test("a template is checked against the schema inside its blocks too", async () => {
  const result = "result: z.object({ by: z.string().optional(), items: z.array(z.object({ text: z.string() })) })";
  const files = (text) => modeWith(drafting(`${result}, next: "done"`), "", { "memo.md": text });
  for (const [text, cause] of [
    ["{{steps.draft.items}}", /steps\.draft\.items holds objects/],
    ["{{steps.draft.by}}", /steps\.draft\.by may be left out/],
    ["{{#each steps.draft.items}}{{this}}{{/each}}", /this is an object\. Name one of its fields: text/],
    ["{{#each steps.draft.items}}{{#if txet}}x{{/if}}{{/each}}", /no field "txet"\. Did you mean "text"/],
    ["{{#with steps.draft}}{{input}}{{/with}}", /no field "input".*@root\.input/],
    ["{{#each steps.draft.items}}{{../inptu}}{{/each}}", /no variable "inptu"/],
  ])
    assert.match(await refusal(files(text)), cause);
  const sound = `{{#if steps.draft.by}}{{steps.draft.by}}{{/if}} {{steps.draft.items.length}} {{steps.draft.items.[0].text}}
    {{#each steps.draft.items}}{{@index}} {{this.text}} {{#if text}}{{../input}}{{/if}}{{else}}{{input}}{{/each}}
    {{#each steps.draft.items as |item|}}{{item.text}}{{/each}}`;
  assert.equal((await loadMode("memo", trusted(files(sound)).root)).name, "memo");
});

test("a misspelt import of the mode's own, a panel and a file in an unknown encoding are refused", async () => {
  const checked = modeWith(drafting(`check: chekMemo, next: "done"`), "", {
    "checks.ts": "export const checkMemo = () => [];",
  });
  checked["mode.ts"] = `import { chekMemo } from "./checks.ts";\n${checked["mode.ts"]}`;
  assert.match(
    await refusal(checked),
    /mode\.ts:4\): \.\/checks\.ts does not export "chekMemo"\. Did you mean "checkMemo"/,
  );
  assert.match(await refusal({ ...MEMO, "panel.ts": "export default () => ({});" }), /panel\.ts: The viewer runs none/);
  const cyrillic = Buffer.from([0xcd, 0xe0, 0xef, 0xe8, 0xf8, 0xe8]);
  for (const odd of [{ "draft.md": cyrillic }, { "mode.ts": Buffer.from(MEMO["mode.ts"], "utf16le") }])
    assert.throws(() => trusted({ ...MEMO, ...odd }), /(?:draft\.md|mode\.ts) is in an encoding .* Save it as UTF-8/);
});

test("a step may be one that only `reopen` enters", async () => {
  const files = modeWith(drafting(`next: "done"`, `mend: agent({ ${DRAFT}, next: "done" })`), `reopen: () => "mend"`);
  assert.equal((await loadMode("memo", trusted(files).root)).name, "memo");
});

test("a template may name a later step inside a condition, and whatever `data` gives", async () => {
  const files = modeWith(drafting(`data: () => ({ tone: "dry" }), next: "done"`), "", {
    "draft.md": "{{tone}} {{#if steps.draft}}{{steps.draft.text}}{{/if}}",
  });
  assert.equal((await loadMode("memo", trusted(files).root)).name, "memo");
});

test("code that cannot be loaded is refused with its file and line", async () => {
  const importing = (text) => ({
    ...MEMO,
    "mode.ts": `import "./lib/a.ts";\n${MEMO["mode.ts"]}`,
    "lib/a.ts": `//\n${text}`,
  });
  for (const [text, cause] of [
    ["const a: = 1;", /SyntaxError: Unexpected token/],
    ["await 1;", /SyntaxError/],
    [`throw new Error("no luck");`, /no luck/],
    ["process.exit(0);", /called process\.exit/],
    [`import "lodash";`, /imports "lodash"\. A mode may import/],
    [`import "../../other/mode.ts";`, /no code in the mode's folder/],
    [`import { gaet } from "cs-scientist/mode"; gaet({});`, /does not export "gaet"\. Did you mean "gate"/],
  ]) {
    const message = await refusal(importing(text));
    assert.ok(message.startsWith(`The mode memo failed (${FOLDER}/lib/a.ts:2): `), message);
    assert.match(message, cause);
  }
});

for (const [name, load] of Object.entries(modes)) {
  test(`the built-in mode ${name} passes the validation of a user's`, async () => {
    const folder = new URL(`../../modes/${name}/`, import.meta.url);
    const files = readdirSync(folder, { recursive: true })
      .filter((path) => path.endsWith(".md"))
      .map((path) => [path.replaceAll("\\", "/"), readFileSync(new URL(path, folder), "utf8")]);
    assert.deepEqual(faultsOf((await load()).definition, new Map(files), { builtIn: true }), []);
  });
}

test("a mode.ts that never finishes loading is stopped", async () => {
  assert.match(
    await refusal({ ...MEMO, "mode.ts": "for (;;);" }),
    /memo failed \(.*mode\.ts\): It did not return within/,
  );
});
