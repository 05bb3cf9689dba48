// What a well-behaved agent would do with each dev-mode handoff, building two small functions with node:test.
//   const agent = devAgent({ tasks: 2 });
//   const { role, action, verb, files, reply } = agent(handoff);   // files: { "root-relative path": text }, result.json last
// It is given the handoff alone and keeps no count of calls. The project may start empty.
import { DIAGNOSIS, revising, revision, verdictFor } from "./learn-agent.js";

export const REQUEST = "Add functions that double and halve a number.";
export const TEST_COMMAND = "node --test --test-reporter=tap";
export const CODE_FILE = "src/numbers.mjs";
export const TEST_FILE = "test/numbers.test.mjs";

const FUNCTIONS = [
  { name: "double", body: "return n * 2;", test: "double gives twice its input", asserts: "double(4), 8" },
  { name: "halve", body: "return n / 2;", test: "halve gives half its input", asserts: "halve(4), 2" },
];

/** The module with `written` functions done, and stubs up to `stubbed`. */
export function codeText(written, stubbed = written) {
  return FUNCTIONS.slice(0, stubbed)
    .map(({ name, body }, at) => `export function ${name}(n) {${at < written ? ` ${body} ` : ""}}\n`)
    .join("");
}

export function testText(count) {
  return [
    'import assert from "node:assert/strict";',
    'import { test } from "node:test";',
    'import * as numbers from "../src/numbers.mjs";',
    ...FUNCTIONS.slice(0, count).map(({ test, asserts }) => `test("${test}", () => assert.equal(numbers.${asserts}));`),
    "",
  ].join("\n");
}

/** A breaker's file, from each test's name and the two values that it compares. */
export function breakerText(tests) {
  const lines = Object.entries(tests).map(
    ([name, values]) => `test("${name}", () => assert.equal(numbers.${values}));\n`,
  );
  return testText(0) + lines.join("");
}

/** `tasks` is 1 or 2; both share a test file. `command` is the verifier that it proposes, and `size` how it sizes the change. */
export function devAgent({ tasks = 1, command = TEST_COMMAND, size = "small" } = {}) {
  const functions = FUNCTIONS.slice(0, tasks);
  const scope = {
    problem: "Numbers cannot be scaled.",
    requirements: functions.map(({ test }, at) => ({ id: `R${at + 1}`, text: `${test}.` })),
    constraints: ["No other file changes."],
    done_when: "Each requirement's test passes.",
    verifier: { level: 2, test: command },
  };
  const design = {
    components: functions.map(({ name }) => ({ name: CODE_FILE, interface: `${name}(n: number): number` })),
    data_flow: "A number goes in and a number comes out.",
    decisions: [{ choice: "Plain numbers", reason: "Inputs are small", discarded: ["BigInt"], trade_off: "Rounding" }],
  };
  const plan = {
    tasks: functions.map(({ name, test, asserts }, at) => ({
      id: `T${at + 1}`,
      title: `Add ${name}`,
      requirements: [`R${at + 1}`],
      files: [CODE_FILE],
      tests: [{ name: test, file: TEST_FILE, asserts }],
      code: `export function ${name}(n)`,
    })),
  };
  const summary = {
    title: "Add functions that scale a number",
    built: `Numbers could not be scaled. ${CODE_FILE} now does that.`,
    limitations: ["Inputs are not checked."],
  };

  return (handoff) => {
    const judge = /\[DISPATCH → (\S+)\]/.exec(handoff)?.[1];
    if (judge) return { role: judge, files: {}, reply: judge.endsWith("critic") ? verdictFor(handoff) : DIAGNOSIS };

    const action = /^## Action (a\d+)/m.exec(handoff)[1];
    const resultFile = /^- Result file: `(.+)`$/m.exec(handoff)[1];
    if (/^# Break the change/m.test(handoff)) {
      const files = {
        [/^- Write: `(.+)`$/m.exec(handoff)[1]]: breakerText({ "doubles zero": "double(0), 0" }),
        [resultFile]: JSON.stringify({ status: "done", path: "test/edges.test.mjs", findings: [] }),
      };
      return { role: "cs-scientist-worker", action, verb: "Break", files, reply: "Done." };
    }
    const [heading, verb] =
      /^# (Scope,|Scope|Design|Plan|Change the plan|Write the tests|Write the code|Mend|Fix what|Revise).*/m.exec(
        handoff,
      );
    const task = Number(/task (\d+) of/.exec(heading)?.[1] ?? tasks);
    const results = {
      "Scope,": size === "large" && handoff.includes("`size`") ? { size, scope } : { size, scope, design, plan },
      "Change the plan": { scope, design, plan },
      Scope: { scope },
      Design: { design },
      Plan: { plan },
    };
    const files = {};
    if (verb === "Write the tests")
      Object.assign(files, { [TEST_FILE]: testText(task), [CODE_FILE]: codeText(task - 1, task) });
    else if (!results[verb]) files[CODE_FILE] = codeText(task) + revision(handoff).replace(/.+/, "//$&\n");
    files[resultFile] = JSON.stringify(
      { status: "done", ...results[verb], ...(handoff.includes("Give a `summary`") && { summary }) },
      revising(handoff, "done_when", "data_flow", "asserts"),
    );
    return { role: "cs-scientist-dev", action, verb, task, files, reply: "Done." };
  };
}
