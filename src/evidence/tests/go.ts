import { INCOMPLETE, outsideTests, type Report, SEPARATOR, type TestCase, testCase } from "./report.ts";

interface GoEvent {
  Action?: string;
  Package?: string;
  Test?: string;
}

const STATUS = new Map<string, TestCase["status"]>([
  ["pass", "passed"],
  ["fail", "failed"],
  ["skip", "skipped"],
]);

export function readGo(text: string): Report {
  const report: Report = { tests: [], errors: [] };
  const running = new Map<string, TestCase>();
  const explained = new Set<string>();
  const unfinished = new Set<string>();
  for (const line of text.split("\n")) {
    // Before Go 1.24 a package that does not compile is reported in plain text.
    const unbuilt = /^FAIL\s+(\S+) \[(?:build|setup) failed\]/.exec(line)?.[1];
    if (unbuilt) report.errors.push(outsideTests(unbuilt));
    const { Action = "", Package: scope, Test } = eventOf(line);
    const status = STATUS.get(Action);
    if (!scope || !(status || Action === "run")) continue;
    if (Test) unfinished.add(scope);
    else unfinished.delete(scope);
    if (Test) {
      const test = testCase(scope, Test.replaceAll("/", SEPARATOR), status ?? "failed", null);
      if (status) {
        running.delete(test.id);
        report.tests.push(test);
        if (status === "failed") explained.add(scope);
      } else running.set(test.id, test);
    } else if (status === "failed" && !explained.has(scope)) report.errors.push(outsideTests(scope));
  }
  // A timeout or an exit in the middle of a test leaves it with no result.
  for (const test of running.values()) report.tests.push(test);
  if (unfinished.size > 0) report.errors.push(INCOMPLETE);
  return report;
}

function eventOf(line: string): GoEvent {
  try {
    const { Action, Package, Test }: GoEvent = line.startsWith("{") ? JSON.parse(line) : {};
    return [Action, Package, Test ?? ""].every((field) => typeof field === "string") ? { Action, Package, Test } : {};
  } catch {
    return {};
  }
}
