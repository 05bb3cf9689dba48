// Mocha's default text and its TAP. It reports a hook that fails as if it were a test.
import {
  INCOMPLETE,
  outsideTests,
  type Report,
  SEPARATOR,
  type TestCase,
  type TextReport,
  testCase,
  withFailure,
} from "./report.ts";

const SUMMARY = /^ {2}(\d+) passing \(\w+\)\n(?: {2}(\d+) pending\n)?(?: {2}(\d+) failing\n)?/gm;
const RESULT = /^((?: {2})+)(?:([✔✓√])|(-)|\d+\)) (.*)$/;
const TAP_SUMMARY = /^# tests \d+\n# pass (\d+)\n# fail (\d+)$/gm;

/** The error that a failure stands for, if its title is a hook's. The test that the title goes on to name may change. */
export function mochaHook(title: string, detail: string): string | null {
  const hook = /"(?:before|after) (?:each|all)" hook/.exec(title);
  return hook && outsideTests(title.slice(0, hook.index + hook[0].length).trim(), detail);
}

/** What tests print can pass for a suite's line, so the id is the title alone. */
function specCase(titles: string[], status: TestCase["status"]): TestCase {
  return { id: titles.at(-1) ?? "", name: titles.join(SEPARATOR), file: null, status };
}

/** One for each run in the text. Of the reporters that end in this summary, only `spec` lists the tests. */
export function readMocha(text: string): TextReport[] {
  const summaries = [...text.matchAll(SUMMARY)];
  return summaries.map(({ 0: whole, 1: passing, 2: pending = 0, 3: failing = 0, index }, at) => {
    const counts = { passed: Number(passing), skipped: Number(pending) };
    const listed = listedIn(text.slice(summaries[at - 1]?.index ?? 0, index));
    const passed = listed.filter(({ status }) => status === "passed");
    const skipped = counts.skipped > 0 ? listed.filter(({ status }) => status === "skipped") : [];
    const report = failuresIn(text.slice(index + whole.length, summaries[at + 1]?.index), Number(failing));
    const isWhole =
      passed.length >= counts.passed &&
      (passed.length > 0 || /^ +1\) /m.test(text.slice(0, index)) || skipped.length > 0);
    return {
      ...report,
      tests: [...(isWhole ? [...passed, ...skipped] : []), ...report.tests],
      listed: isWhole,
      counts,
    };
  });
}

function listedIn(text: string): TestCase[] {
  const tests: TestCase[] = [];
  const suites: string[] = [];
  for (const line of text.split("\n")) {
    // A test that prints no line end leaves its text in front of the result.
    const [, indent, tick, dash, title = ""] = RESULT.exec(line.replace(/^\S.*?(?<! )(?= {2,}✔ )/, "")) ?? [];
    if (indent === undefined) {
      const [, margin = "", suite] = /^((?: {2}){1,30})(\S.*)$/.exec(line) ?? [];
      if (suite) suites[margin.length / 2 - 1] = suite;
    } else if (tick || dash) {
      const titles = [...suites.slice(0, indent.length / 2 - 1).filter(Boolean), title.replace(/ \(\d+ms\)$/, "")];
      tests.push(specCase(titles, tick ? "passed" : "skipped"));
    }
  }
  return tests;
}

function failuresIn(text: string, count: number): Report {
  const report: Report = { tests: [], errors: [] };
  const blocks = text.split(/^ {2}\d+\) /m).slice(1, count + 1);
  for (const block of blocks) {
    // Each title is indented more than the one before, and the message less than any.
    const [head = ""] = /^.*(?:\n {7}.*)*/.exec(block) ?? [];
    const titles = head
      .replace(/:$/, "")
      .split("\n")
      .map((title) => title.trim());
    const detail = block.slice(head.length).trim();
    const hook = mochaHook(titles.join(" "), detail);
    if (hook) report.errors.push(hook);
    else report.tests.push(withFailure(specCase(titles, "failed"), detail));
  }
  if (blocks.length < count) report.errors.push(INCOMPLETE);
  return report;
}

/** Null unless the TAP is Mocha's, whose numbers repeat after a failing hook and whose details are not YAML. */
export function readMochaTap(text: string): Report[] | null {
  // AVA ends in the same counts, but has its plan before them.
  if (text.startsWith("TAP version") && !/^# fail \d+\n1\.\.\d+$/m.test(text)) return null;
  let from = 0;
  const reports = [...text.matchAll(TAP_SUMMARY)].map(({ 1: passes, 2: failures, index }) => {
    const points = [...text.slice(from, index).matchAll(/^(not )?ok \d+ (.*)((?:\n {2}.*)*)/gm)];
    from = index;
    const report: Report = { tests: [], errors: [] };
    for (const [, not, title = "", detail = ""] of points) {
      const name = title.replace(/ # SKIP -$/, "").trim();
      const hook = not && mochaHook(name, detail);
      const test = testCase(null, name, not ? "failed" : title.endsWith(" # SKIP -") ? "skipped" : "passed");
      if (hook) report.errors.push(hook);
      else report.tests.push(withFailure({ ...test, joined: true }, detail));
    }
    if (points.length < Number(passes) + Number(failures)) report.errors.push(INCOMPLETE);
    return report;
  });
  return reports.length > 0 ? reports : null;
}
