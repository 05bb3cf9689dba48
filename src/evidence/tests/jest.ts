import { placeByStack } from "./failed-in.ts";
import { INCOMPLETE, outsideTests, type Paths, type Report, SEPARATOR, testCase, withFailure } from "./report.ts";

interface JestFile {
  name: string;
  status: string;
  message?: string;
  assertionResults: { ancestorTitles: string[]; title: string; status: string; failureMessages?: string[] | null }[];
}

/** Reads what `jest --json` prints, which Vitest's JSON reporter follows. */
export function readJest(json: string, paths: Paths): Report {
  const report: Report = { tests: [], errors: [] };
  try {
    for (const result of JSON.parse(json).testResults as JestFile[]) {
      const file = paths.relative(result.name);
      for (const { ancestorTitles, title, status, failureMessages } of result.assertionResults) {
        const name = [...ancestorTitles.filter(Boolean), title].join(SEPARATOR);
        const test = testCase(file, name, status === "passed" || status === "failed" ? status : "skipped");
        const [first = "", ...more] = failureMessages ?? [];
        report.tests.push(
          status === "failed" ? withFailure(test, first, placeByStack(first, file, paths), more.length + 1) : test,
        );
      }
      // Jest adds the failure of an afterAll hook to those of the file's tests.
      const [, hook] = String(result.message).split("Test suite failed to run");
      if (result.status === "failed" && (hook || !result.assertionResults.some(({ status }) => status === "failed"))) {
        report.errors.push(outsideTests(file, hook ?? result.message));
      }
    }
  } catch {
    report.errors.push(INCOMPLETE);
  }
  return report;
}
