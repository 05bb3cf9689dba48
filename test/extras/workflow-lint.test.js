// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these strings are scripts.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { lintScript } from "../../src/extras/workflow/lint.ts";
import { SEVERITIES } from "../../src/extras/workflow/rule.ts";
import { newProject } from "../support/project.js";

const META = 'export const meta = { name: "a", description: "b" };\n';
const TIMED = "const timed = (work) => Promise.race([work, new Promise((done) => setTimeout(done, 9))]);";
const ALL = "await parallel(thunks)";
const SECOND = "await parallel(kept.map((x) => () => agent(x)))";
const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");

const CASES = {
  "no-date-now": {
    bad: [
      "Date.now()",
      'Date["now"]()',
      "Date[`now`]()",
      "globalThis.Date.now()",
      "Date?.now?.()",
      "log(`a ${items.map((x) => `b ${`c ${Date.now()}`}`)}`)",
      "const { now } = Date; now(); now()",
      "const { now: time = null } = Date; time()",
      "const { Date: { now } } = globalThis; now()",
      "const clock = Date; clock.now()",
      "const now = Date.now; now()",
      "{ const Date = 1; } Date.now()",
    ],
    good: [
      'log("Date.now()", `Date.now()`, /Date.now()/) // Date.now()',
      "(Date) => Date.now()",
      "x.Date.now()",
      "Date[now]",
    ],
  },
  "no-math-random": { bad: ["Math.random()", "items.sort(Math.random)"], good: ["Math.max(1)", "/* Math.random() */"] },
  "no-argless-new-date": {
    bad: ["new Date()", "new Date", "Date()", "Date(0)", "new globalThis.Date()"],
    good: ["new Date(0)", "Date.parse(x)", "class Date {} new Date()"],
  },
  "sandbox-forbidden": {
    bad: [
      'require("fs")',
      'import fs from "fs"',
      'await import("fs")',
      'export * from "fs"',
      "import.meta.url",
      "export default function run() {}",
      "export const limit = 1",
      "(0, eval)(x)",
      "new Function(x)",
      "Function(x)()",
      "process.env.HOME",
      'globalThis["process"]',
      "log({ process })",
      "const { x = process } = y",
      "function f(process) {} process.exit()",
    ],
    good: [
      "x.require(); log({ process: 1, eval: 2 })",
      "process(); function process() {}",
      "for (const process of all) log(process)",
      "{ var process = 1; } log(process)",
      "try {} catch ({ process }) { log(process); }",
      "const f = ({ a: [require] }) => require()",
      "log(typeof process, x instanceof Function)",
    ],
  },
  "args-unguarded": {
    bad: [
      "args.topic",
      "const { topic } = args",
      "for (const x of args) log(x)",
      "const input = args; input.topic",
      "if (!args.topic) return",
      "if (!args) log(1); args.topic",
      "args.topic; if (!args) return",
      "JSON.parse(args)",
    ],
    good: [
      "args?.topic.length",
      "const { topic } = args ?? {}",
      "log({ ...args })",
      "if (!args) throw new Error(); args.topic",
      "const topic = args?.topic; if (!topic) { return; } args.depth",
      'typeof args === "string" ? JSON.parse(args) : args',
      "args && args.topic",
      'switch (typeof args) { case "string": log(args.length); }',
      "try { JSON.parse(args); } catch {}",
      "(...args) => args.length",
    ],
  },
  "agent-schema": {
    bad: [
      "agent(p)",
      "agent(p, { label })",
      "agent(p, { schema: undefined })",
      "const o = { label }; agent(p, { ...o })",
      "const o = () => ({ label }); agent(p, o())",
      "const ask = (p, o) => agent(p, o); ask(p, { schema }); ask(p)",
      "const ask = (p, schema) => agent(p, { schema }); ask(p)",
    ],
    good: [
      "agent(p, { schema })",
      'const o = { "schema": S }; agent(p, { label, ...o })',
      "function o(label) { return { label, schema }; } agent(p, o(1))",
      "const ask = (p, o) => agent(p, { label, ...o }); ask(p, { schema })",
      "const o = {}; o.schema = S; agent(p, o)",
      "jobs.map((job) => agent(job.prompt, job.options))",
      "const a = { ...b }, b = { ...a }; agent(p, a)",
      "agents.map((agent) => agent(p))",
    ],
  },
  "parallel-filter-boolean": {
    bad: [
      `return ${ALL}`,
      `(${ALL}).map((x) => x.bugs).filter(Boolean)`,
      `const all = ${ALL}; all.filter((x) => x.ok)`,
      `const all = ${ALL}; all.filter(Boolean); all.map(({ bugs }) => bugs)`,
      `const [a, b] = ${ALL}; if (a) log(b.bugs)`,
      `for (const x of ${ALL}) log(x.bugs)`,
      "return await pipeline(items, stage)",
      `let all = ${ALL}; all.map((x) => x.bugs); all = all.filter(Boolean)`,
      `const all = ${ALL}; if (!all.filter(Boolean).length) return; all.map((x) => x.bugs)`,
      `const all = ${ALL}; log(all.includes(null)); all.map((x) => x.bugs)`,
    ],
    good: [
      ALL,
      `return (${ALL}).flat().filter(Boolean)`,
      `const all = ${ALL}; log(all.length); return all.filter((x) => x !== null)`,
      `(${ALL}).filter((x) => x)`,
      `log((${ALL}).length)`,
      `let all = ${ALL}; all = all.filter(Boolean); all.map((x) => x.bugs)`,
      `const all = ${ALL}; if (all.some((x) => !x)) throw new Error(); all.map((x) => x.bugs)`,
      `const all = ${ALL}; const lost = all.includes(null); if (lost) return; all.map((x) => x.bugs)`,
      `(${ALL}).map((x) => x ?? lost)`,
      `(${ALL}).filter((x) => x?.ok)`,
      `for (const [i, x] of (${ALL}).entries()) { if (!x) continue; log(x.bugs); }`,
      `const all = ${ALL}; names.map((_, i) => (all[i] ? all[i].bugs : []))`,
      `const kept = (list) => list.filter(Boolean); return kept(${ALL})`,
      "const run = () => parallel(thunks); (await run()).filter(Boolean)",
      `const all = []; all.push(...(${ALL})); return all.filter(Boolean)`,
    ],
  },
  "barrier-without-timeout": {
    bad: [
      "parallel(items.map((x) => () => agent(x)))",
      "Promise.all(items.map((x) => agent(x)))",
      `${TIMED} parallel([() => timed(agent(a)), () => agent(b)])`,
      `${TIMED} const kept = await parallel([() => timed(agent(a))]); ${SECOND}`,
      "parallel([async () => { await new Promise((go) => setTimeout(go, 9)); return agent(a); }])",
    ],
    good: [
      `${TIMED} const thunks = items.map((x) => () => timed(agent(x))); ${ALL}`,
      `${TIMED} const thunks = []; thunks.push(() => timed(agent(a))); ${ALL}`,
      `${TIMED} timed(parallel([() => agent(a)]))`,
      `${TIMED} const run = (thunks) => parallel(thunks); run([() => timed(agent(a))])`,
      "parallel([() => new Promise((done) => { setTimeout(done, 9); agent(a).then(done); })])",
      "parallel([() => new Promise(async (done) => { setTimeout(done, 9); done(await agent(a)); })])",
      "Promise.all([1, 2])",
    ],
  },
  "prefer-pipeline": {
    bad: [
      `const kept = ${ALL}; ${SECOND}`,
      `const all = ${ALL}; phase("Two"); const kept = all.filter(Boolean).flatMap((x) => x.bugs); ${SECOND}`,
    ],
    good: [
      `${ALL}; ${SECOND}`,
      `const kept = [...new Set(${ALL})]; ${SECOND}`,
      `const kept = (${ALL}).sort(byRank).slice(0, 3); ${SECOND}`,
      `const kept = (${ALL}).filter((x) => !seen.has(x) && seen.add(x)); ${SECOND}`,
      `const kept = ${ALL}; if (kept.length < 2) return; ${SECOND}`,
      `const kept = ${ALL}; await agent(p); ${SECOND}`,
      `const kept = ${ALL}; const rest = kept.join(); await parallel(kept.map((x) => () => agent(x + rest)))`,
    ],
  },
  "budget-loop-unguarded": {
    bad: [
      "while (budget.remaining() > 9) await agent(p)",
      "const more = () => budget.remaining() > 9; do {} while (more())",
      "for (;;) { if (budget.remaining() < 9) break; }",
      "for (let i = 0; budget.remaining() > 9; i++) {}",
      "log(budget.total); while (budget.remaining() > 9) {}",
    ],
    good: [
      "while (budget.total && budget.remaining() > 9) {}",
      "if (budget.total === null) return; while (budget.remaining() > 9) {}",
      "const { total } = budget; if (total) while (budget.remaining() > 9) {}",
      "for (let i = 0; i < 3 && budget.remaining() > 9; i++) {}",
      "for (let i = 0; i < 3; i++) { if (budget.remaining() < 9) break; }",
    ],
  },
};

for (const [rule, { bad, good }] of Object.entries(CASES)) {
  test(`${rule} is reported once for each way to break it, and not for code that only looks alike`, () => {
    const count = (code) => {
      const rules = lintScript(META + code).map((finding) => finding.rule);
      assert.ok(!rules.includes("syntax-error"), code);
      return rules.filter((name) => name === rule).length;
    };
    assert.deepEqual([...bad.filter((code) => count(code) !== 1), ...good.filter((code) => count(code) !== 0)], []);
  });
}

test("meta must come first, as an exported object of plain values with a name and a description", () => {
  const more = (fields) => META.replace(" }", `, ${fields} }`);
  for (const [code, rule] of [
    ["", "meta-missing"],
    [`// ${META}`, "meta-missing"],
    [META.replace("export ", ""), "meta-missing"],
    [`log(1); ${META}`, "meta-missing"],
    ['export const meta = { name: "a", description: "" }', "meta-missing"],
    ["export const meta = make()", "meta-not-object"],
    ["export const meta = []", "meta-not-object"],
    ...["x", "...x", "[x]: 1", "x: `${y}`", 'x: "a" + "b"', "x() {}", "phases: [{ title }]"].map((fields) => [
      more(fields),
      "meta-not-literal",
    ]),
    [`// A comment\n${more("phases: [{ title: `One`, n: -1, on: true, off: null }]")}`],
  ]) {
    assert.deepEqual(
      lintScript(code).map((finding) => finding.rule),
      rule ? [rule] : [],
      code,
    );
  }
});

test("the command gives each finding's place in files as people save them, and a syntax error stops no other file", () => {
  const script = `${META}// é\n  Date.now();\n`;
  const project = newProject({
    "my flows/a broken.js": `${META}const n: number = 1;`,
    "my flows/bom.js": `\uFEFF${script.replaceAll("\n", "\r\n")}`,
    "my flows/deep/wide.js": Buffer.from(`\uFEFF${script}`, "utf16le"),
    "my flows/notes.md": "Date.now()",
    "my flows/node_modules/other.js": "Date.now()",
  });
  const { code, json } = project.cli(["workflow", "lint", "my flows", "./my flows/bom.js", "--json"]);
  assert.equal(code, 1);
  assert.deepEqual(
    json().findings.map(({ file, line, column, rule }) => `${file}:${line}:${column} ${rule}`),
    [
      "my flows/a broken.js:2:8 syntax-error",
      "my flows/bom.js:3:3 no-date-now",
      "my flows/deep/wide.js:3:3 no-date-now",
    ],
  );
  assert.match(json().findings[0].message, /^Missing initializer in const declaration\./);
});

test("a warning fails only with --strict, and a path with nothing to lint is bad input", () => {
  const project = newProject({ "a.js": `${META}await agent("Hi");`, "empty/notes.md": "" });
  const { code, stdout } = project.cli(["workflow", "lint", "a.js"]);
  assert.equal(code, 0);
  assert.match(stdout, /^a\.js:2:7: warning agent-schema: .*\n1 file: 0 errors, 1 warning\.\n$/);
  assert.equal(project.cli(["workflow", "lint", "--strict", "a.js"]).code, 1);
  for (const [path, cause] of Object.entries({ "b.js": /b\.js does not exist/, empty: /empty holds no \.js file/ })) {
    const refusal = project.cli(["workflow", "lint", path]);
    assert.equal(refusal.code, 2);
    assert.match(refusal.stderr, cause);
  }
});

test("the authoring skill's example passes with --strict", () => {
  const [, example] = read("skills/workflow-authoring/SKILL.md").match(/```js\n(.*?)```/s);
  const { code, stdout } = newProject({ "a.js": example }).cli(["workflow", "lint", "--strict", "a.js"]);
  assert.deepEqual([code, stdout], [0, "1 file: 0 errors, 0 warnings.\n"]);
});

test("the manual lists every rule with its severity", () => {
  const rows = [...read("docs/workflows.md").matchAll(/^\| `([a-z-]+)` +\| (error|warning) /gm)];
  assert.deepEqual(Object.fromEntries(rows.map(([, rule, severity]) => [rule, severity])), SEVERITIES);
});
