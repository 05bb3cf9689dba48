import { parseJson } from "../../protocol/or-null.ts";
import { INCOMPLETE, outsideTests, type Report, SEPARATOR, type TestCase, testCase, withFailure } from "./report.ts";

interface GoEvent {
  Action?: string;
  Package?: string;
  Test?: string;
  Output?: string;
}

const PANIC = /^panic: /m;
const STATUS = new Map<string, TestCase["status"]>([
  ["pass", "passed"],
  ["fail", "failed"],
  ["skip", "skipped"],
]);

export function readGo(text: string): Report {
  const report: Report = { tests: [], errors: [] };
  const running = new Map<string, { scope: string; name: string; test: TestCase }>();
  const printed = new Map<string, string>();
  const paused = new Set<string>();
  /** For each package that a test brought down, that test. */
  const crashed = new Map<string, string>();
  const explained = new Set<string>();
  const unfinished = new Set<string>();
  for (const line of text.split("\n")) {
    // Before Go 1.24 a package that does not compile is reported in plain text.
    const unbuilt = /^FAIL\s+(\S+) \[(?:build|setup) failed\]/.exec(line)?.[1];
    if (unbuilt) report.errors.push(outsideTests(unbuilt));
    const { Action = "", Package: scope, Test, Output } = eventOf(line);
    const key = `${scope} ${Test}`;
    if (Test && Output && !/^\s*(?:===|---) /.test(Output)) printed.set(key, (printed.get(key) ?? "") + Output);
    if (Action === "pause") paused.add(key);
    if (Action === "cont") paused.delete(key);
    const status = STATUS.get(Action);
    if (!scope || !(status || Action === "run")) continue;
    if (Test) unfinished.add(scope);
    else unfinished.delete(scope);
    if (Test) {
      const test = testCase(scope, Test.replaceAll("/", SEPARATOR), status ?? "failed", null);
      if (status) {
        running.delete(key);
        report.tests.push(status === "failed" ? explain(test, printed.get(key) ?? "") : test);
        if (status === "failed" && PANIC.test(printed.get(key) ?? "")) crashed.set(scope, Test);
        printed.delete(key);
        if (status === "failed") explained.add(scope);
      } else running.set(key, { scope, name: Test, test });
    } else if (status === "failed" && !explained.has(scope)) report.errors.push(outsideTests(scope));
  }
  // A timeout, an exit or another test's panic leaves a test with no result.
  const [culprit] = [...crashed.values(), ...[...running].flatMap(([key, { name }]) => (paused.has(key) ? [] : name))];
  for (const [key, { scope, test }] of running) {
    const place = paused.has(key) || crashed.has(scope) ? "elsewhere" : "unknown";
    report.tests.push(withFailure(test, `It did not finish. ${printed.get(key) ?? ""}`, place));
  }
  if (culprit)
    report.unreached = `${culprit} ends its package, so the tests after it never ran. Add \`-skip ${culprit}\`.`;
  if (unfinished.size > 0) report.errors.push(INCOMPLETE);
  return report;
}

/** The events as the text that they carry, but for that of the tests and packages that passed or were skipped. */
export function withoutGoPasses(text: string): string {
  const lines = text.split("\n").map((line) => ({ line, ...eventOf(line) }));
  const keyOf = ({ Package, Test }: GoEvent): string => `${Package} ${Test}`;
  const fine = new Set(lines.filter(({ Action }) => Action === "pass" || Action === "skip").map(keyOf));
  return lines
    .map((each) => (!each.Action ? `${each.line}\n` : fine.has(keyOf(each)) ? "" : (each.Output ?? "")))
    .join("");
}

function explain(test: TestCase, output: string): TestCase {
  const inCleanup = PANIC.test(output) && output.includes("testing.(*common).runCleanup(");
  const [message = ""] = output.split(/^goroutine \d+ /m, 1);
  return withFailure(test, message, inCleanup ? "elsewhere" : undefined, message.match(/^ +\S+\.go:\d+: /gm)?.length);
}

function eventOf(line: string): GoEvent {
  const { Action, Package, Test, Output } = (line.startsWith("{") && parseJson<GoEvent>(line)) || {};
  const isEvent = [Action, Package ?? "", Test ?? "", Output ?? ""].every((field) => typeof field === "string");
  return isEvent ? { Action, Package, Test, Output } : {};
}
