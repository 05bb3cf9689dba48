import { INCOMPLETE, outsideTests, type Paths, type Report, SEPARATOR, testCase } from "./report.ts";

interface JestFile {
  name: string;
  status: string;
  message?: string;
  assertionResults: { ancestorTitles: string[]; title: string; status: string }[];
}

/** Reads what `jest --json` prints, which Vitest's JSON reporter follows. */
export function readJest(json: string, paths: Paths): Report {
  const report: Report = { tests: [], errors: [] };
  try {
    for (const result of JSON.parse(json).testResults as JestFile[]) {
      const file = paths.relative(result.name);
      for (const { ancestorTitles, title, status } of result.assertionResults) {
        const name = [...ancestorTitles.filter(Boolean), title].join(SEPARATOR);
        report.tests.push(testCase(file, name, status === "passed" || status === "failed" ? status : "skipped"));
      }
      if (result.status === "failed" && !result.assertionResults.some(({ status }) => status === "failed")) {
        report.errors.push(outsideTests(file, result.message));
      }
    }
  } catch {
    report.errors.push(INCOMPLETE);
  }
  return report;
}
