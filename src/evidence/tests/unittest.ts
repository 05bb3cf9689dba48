// The text of Python's unittest, which Django's runner prints too.

import { placeByFunctions } from "./failed-in.ts";
import {
  hasTrouble,
  INCOMPLETE,
  outsideTests,
  SEPARATOR,
  type TestCase,
  type TextReport,
  testCase,
  withFailure,
} from "./report.ts";

const SUMMARY = /^Ran (\d+) tests? in [\d.]+s\n\n(OK|FAILED|NO TESTS RAN)(?: \((.*)\))?$/gm;
/** A docstring's first line may follow the name. What a test prints may come before it on its line. */
const START = /\b(\w+) \(([\w.]+)\)(?:\n.{0,500}?)? \.\.\. /g;
const BLOCK = /^={70}\n(?=(?:FAIL|ERROR|UNEXPECTED SUCCESS): )/m;
const FIXTURE = /^(?:setUp|tearDown)(?:Class|Module)$/;

/** One for each run in the text. Only a verbose run lists the tests that passed. */
export function readUnittest(text: string): TextReport[] {
  let from = 0;
  return [...text.matchAll(SUMMARY)].map(({ 0: whole, 1: ran, 2: verdict, 3: counted = "", index }) => {
    const [progress = "", ...blocks] = text.slice(from, index).split(BLOCK);
    from = index + whole.length;
    const count = (what: string): number => Number(new RegExp(`(?:^|, )${what}=(\\d+)`).exec(counted)?.[1] ?? 0);
    const { failed, errors, unloaded } = failuresIn(blocks);
    const started = startedIn(progress);
    const listed = started.length > 0 && started.length + unloaded >= Number(ran);
    if (blocks.length < count("failures") + count("errors")) errors.push(INCOMPLETE);
    const tests = listed ? started.map((test) => failed.get(test.id) ?? test) : [];
    const ids = new Set(tests.map(({ id }) => id));
    tests.push(...[...failed.values()].filter(({ id }) => !ids.has(id)));
    if (verdict === "FAILED" && !hasTrouble({ tests, errors })) errors.push(INCOMPLETE);
    const skipped = count("skipped") + count("expected failures");
    return {
      tests,
      errors,
      listed,
      counts: { passed: Math.max(Number(ran) - failed.size - unloaded - skipped, 0), skipped },
    };
  });
}

/** From Python 3.11 on, the method's name follows its class in the brackets too. */
function caseOf(method: string, where: string, status: TestCase["status"]): TestCase {
  const group = where.endsWith(`.${method}`) ? where.slice(0, -method.length - 1) : where;
  return testCase(null, group + SEPARATOR + method, status);
}

const isLoader = (where: string): boolean => where.startsWith("unittest.loader.");

function startedIn(progress: string): TestCase[] {
  const starts = [...progress.matchAll(START)];
  const tests: TestCase[] = [];
  for (const [at, { 0: whole, 1: method = "", 2: where = "", index }] of starts.entries()) {
    if (FIXTURE.test(method) || where.includes("._FailedTest")) continue;
    const result = progress.slice(index + whole.length, starts[at + 1]?.index);
    // Failures are read from their blocks: what a test prints can hide the word after its name.
    const skipped = /(?:^|\n)(?:skipped ["']|expected failure$)/m.test(result) && !/^ok$/m.test(result);
    const test = caseOf(
      method,
      where,
      /^unexpected success$/m.test(result) ? "failed" : skipped ? "skipped" : "passed",
    );
    if (test.id !== tests.at(-1)?.id) tests.push(test);
  }
  return tests;
}

function failuresIn(blocks: string[]): { failed: Map<string, TestCase>; errors: string[]; unloaded: number } {
  const failed = new Map<string, TestCase>();
  const errors: string[] = [];
  let unloaded = 0;
  for (const block of blocks) {
    const [, title = "", method, where = ""] = /^[A-Z ]+: ((?:(\w+) \(([\w.]+)\))?.*)/.exec(block) ?? [];
    const trace = block.split(/^-{70}$/m)[1]?.trim() ?? "";
    if (isLoader(where) || FIXTURE.test(method ?? "")) {
      unloaded += Number(isLoader(where));
      errors.push(outsideTests(isLoader(where) ? (method ?? "") : where, trace.slice(-600)));
      continue;
    }
    const test = method ? caseOf(method, where, "failed") : testCase(null, title, "failed");
    const functions = [...trace.matchAll(/^[ |]+File ".*", line \d+, in (\S+)$/gm)].map(([, name = ""]) => name);
    const place = method && functions.length > 0 ? placeByFunctions(method, functions) : undefined;
    const message = trace.split(/^ {2}File ".*\n(?: {4}.*\n)*/m).at(-1);
    // A test has a block for each subtest that fails, and one for its tear-down.
    const first = failed.get(test.id);
    const failures = first ? (first.failures ?? 1) + 1 : 1;
    failed.set(
      test.id,
      first && !first.failedIn ? { ...first, failures } : withFailure(test, message, place, failures),
    );
  }
  return { failed, errors, unloaded };
}
