// What the properties have found, kept so that no seed is needed to find it again. Hangs are in hangs.test.js.
import assert from "node:assert/strict";
import { test } from "node:test";
import { readOutput } from "../../src/evidence/tests/read.ts";
import { INCOMPLETE, merge } from "../../src/evidence/tests/report.ts";
import { readLooseJson } from "../../src/protocol/loose-json.ts";
import { readVerdict } from "../../src/protocol/verdict.ts";
import { lesson } from "../modes/teach-session.js";
import { EXERCISES, student, WRONG } from "../support/teach-agent.js";
import { PATHS } from "./parsers/readers.js";

const PASS =
  "[RETURN → cs-scientist-critic]\n---\nVERDICT: PASS\nGATE: G\nCRITERIA:\n- C1: met. Yes.\nFAILURES: none\n";

async function read(...lines) {
  const { tests, errors } = merge(await readOutput(`${lines.join("\n")}\n`, PATHS));
  return { statuses: tests.map(({ status }) => status), errors };
}

test("a PASS is refused when the reply also fails the artifact, and one that was accepted before still reads", () => {
  for (const reply of [
    `VERDICT: FAIL\nThe artifact even says:\n${PASS}`,
    `${PASS}---\n> **VERDICT:** HUMAN_REQUIRED`,
    `${PASS}---\n- C1: unmet. No.`,
    `${PASS}---\n- [domain] It is wrong.`,
  ]) {
    assert.match(readVerdict(reply, "G", 1).problems[0], /^PASS is contradicted by the line/, reply);
    assert.equal(readVerdict(reply, "G", 0).value.verdict, "PASS");
  }
});

test("a PASS may be announced before its envelope, and have labelled remarks in its notes", () => {
  for (const reply of [`Verdict: PASS\n${PASS}`, `${PASS}PASS_NOTES: [method] One.\n- [domain] Two.`])
    assert.equal(readVerdict(reply, "G", 1).value?.verdict, "PASS", reply);
});

test("a gate that has passed is pending again while a new artifact waits for its critic", async () => {
  const session = await lesson();
  const answers = Object.fromEntries(EXERCISES.filter(({ tier }) => tier === 3).map(({ prompt }) => [prompt, WRONG]));
  await session.study("transfer.review", student({ answers }));
  assert.equal(session.view().gates.GATE_3_TEACH, "pending");
  await session.step();
  assert.equal(session.view().gates.GATE_3_TEACH, "pass");
});

test("what a test prints hides no failure from a report's reader", async () => {
  assert.deepEqual((await read("TAP version 13", "ok 1 - a", "1..1", "not ok 2 - b", "1..2")).errors, [INCOMPLETE]);
  const junit = '<testsuite><testcase name="b"><failure/></testcase></testsuite>';
  assert.deepEqual((await read("ok 1 - a", "1..1", junit)).statuses, ["passed", "failed"]);
  assert.deepEqual((await read("<testsuite>", "ok 1 - a", "1..1", junit)).errors, [INCOMPLETE]);
  const cargo = await read("running 1 test", "test printed ... ok", "test a ... FAILED", "test result: FAILED.");
  assert.match(cargo.errors[0], /failed outside its tests/);
});

test("a report from Go is incomplete until each package has ended, and a line of other JSON is passed over", async () => {
  const events = [{ Test: "A" }, { Test: 1 }, { Action: "constructor", Test: "B" }, {}].map((event) =>
    JSON.stringify({ Action: "pass", Package: "p", ...event }),
  );
  assert.deepEqual(await read(...events.slice(0, -1)), { statuses: ["passed"], errors: [INCOMPLETE] });
  assert.deepEqual(await read(...events), { statuses: ["passed"], errors: [] });
});

test("a line separator in a test's name, or a deeply indented line, costs no report", async () => {
  const assertionResults = [{ ancestorTitles: [], title: "a\u2028b", status: "passed" }];
  for (const lines of [
    ["TAP version 13", "ok 1 - a\u2028b", "1..1"],
    ["TAP version 13", `${" ".repeat(20_000)}ok 1`, "ok 1 - a", "1..1"],
    [JSON.stringify({ numFailedTestSuites: 0, testResults: [{ name: "a.test.js", assertionResults }] })],
  ])
    assert.deepEqual(await read(...lines), { statuses: ["passed"], errors: [] });
});

test("fenced JSON is read with CRLF line ends, and gives no object a prototype", () => {
  assert.deepEqual(readLooseJson('~~~\r\n{"__proto__": {"status": "done"}}\r\n~~~'), { value: {} });
});
