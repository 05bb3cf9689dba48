export type Format = "tap" | "junit" | "go" | "cargo" | "jest";

export interface TestCase {
  /** The same from run to run. Not unique: node:test does not say which file a passing test is in. */
  id: string;
  /** The enclosing suites and the test's own name, joined by " > ". */
  name: string;
  file: string | null;
  status: "passed" | "failed" | "skipped";
  /** Why it failed, in a few hundred characters, if the report says. */
  failure?: string;
}

export interface Report {
  tests: TestCase[];
  /** What failed outside any test. The first line is the same from run to run; detail may follow it. */
  errors: string[];
}

export interface TestRun extends Report {
  command: string;
  exitCode: number | null;
  timedOut: boolean;
  /** An excerpt. */
  output: string;
  /** Null when there was no report. */
  format: Format | null;
}

/** How a reader names files. */
export interface Paths {
  /** From the project's root, with forward slashes. */
  relative(path: string): string;
  isFile(path: string): boolean;
}

export const SEPARATOR = " > ";
export const INCOMPLETE = "The test report is incomplete.";
export const SCRIPT_FILE = /\.[cm]?[jt]sx?$/;

export function testCase(scope: string | null, name: string, status: TestCase["status"], file = scope): TestCase {
  return { id: scope ? scope + SEPARATOR + name : name, name, file, status };
}

export function outsideTests(where: string, detail: unknown = ""): string {
  return `${where} did not load, or failed outside its tests.\n${String(detail).trim().slice(0, 600)}`.trim();
}

export function merge(reports: Report[]): Report {
  return { tests: reports.flatMap((one) => one.tests), errors: [...new Set(reports.flatMap((one) => one.errors))] };
}
