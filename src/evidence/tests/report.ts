import { stripVTControlCharacters } from "node:util";
import { oneLine } from "../../protocol/text.ts";

export type Format = "tap" | "junit" | "go" | "cargo" | "jest" | "unittest" | "mocha" | "rspec" | "trx";

export interface TestCase {
  /** The same from run to run. Not unique: node:test does not say which file a passing test is in. */
  id: string;
  /** The enclosing suites and the test's own name, joined by " > ". */
  name: string;
  file: string | null;
  status: "passed" | "failed" | "skipped";
  /** Why it failed, in a few hundred characters, if the report says. */
  failure?: string;
  /** Absent when it failed in its own body. "elsewhere" is a hook, a fixture or a cancellation. */
  failedIn?: "elsewhere" | "unknown";
  /** How many of its checks or subtests failed, when more than one did. */
  failures?: number;
  /** The report joins suites and title by spaces, so it does not show where the title starts. */
  joined?: true;
  /** Its names in the source, where the report's differs: package, class and method, joined by " > ". */
  aliases?: string[];
  /** The whole failure. It goes into a run's digest, and is not kept with the run. */
  detail?: string;
}

export interface Report {
  tests: TestCase[];
  /** What failed outside any test. The first line is the same from run to run; detail may follow it. */
  errors: string[];
  /** What a failure kept from running, and how to make it run. */
  unreached?: string;
}

/** One run of a runner whose text may or may not list the tests that passed. */
export interface TextReport extends Report {
  listed: boolean;
  counts: { passed: number; skipped: number };
}

/** What output shows when it does not list every test. */
export interface PartialReport {
  failed: TestCase[];
  /** Null unless the runner's summary is there, in which case `failed` is complete. */
  counts: TextReport["counts"] | null;
}

export interface TestRun extends Report {
  command: string;
  exitCode: number | null;
  timedOut: boolean;
  /** An excerpt. */
  output: string;
  /** Null when there was no report. */
  format: Format | null;
  /** Given when there was no report. Runs stored by 0.1.0 lack it. */
  partial?: PartialReport;
  /** With no report, the lines that tell of failures, if `output` may lack some. */
  telling?: string[];
  /** What was printed after the tests, when no failing test explains an exit code other than 0. */
  afterTests?: string;
  /** The failures without the passes, where that is not the output itself. */
  digest?: string;
  /** Why it never ends. If that was plain beforehand it was not started, and counts as timed out. */
  watchMode?: string;
  /** Which tests the runner passed over as up to date. */
  stale?: string;
}

/** How a reader names files. */
export interface Paths {
  /** From the project's root, with forward slashes. */
  relative(path: string): string;
  isFile(path: string): boolean;
  /** A file's text, or null if there is none. */
  read?(path: string): string | null;
}

const FAILURE_CHARACTERS = 300;

export const SEPARATOR = " > ";
export const INCOMPLETE = "The test report is incomplete.";
export const SCRIPT_FILE = /\.[cm]?[jt]sx?$/;

export function testCase(scope: string | null, name: string, status: TestCase["status"], file = scope): TestCase {
  return { id: scope ? scope + SEPARATOR + name : name, name, file, status };
}

/** A test's alias: `a.B$C` and `d` give `a > B > C > d`. */
export function codeName(owner: string, ...within: string[]): string {
  return [...owner.split(/[.$+/\\]/), ...within].join(SEPARATOR);
}

/** JSON and XML carry colour codes in escaped form, which outlasts the cleaning of the output. */
export function uncoloured(text: string): string {
  return stripVTControlCharacters(text.replaceAll("#x1B[", "\u001b["));
}

/** Adds to a failed test why and where it failed. `message` may end in a stack trace, which is left out. */
export function withFailure(test: TestCase, message: unknown, failedIn?: TestCase["failedIn"], failures = 1): TestCase {
  if (test.status !== "failed") return test;
  const text = uncoloured(String(message ?? "").slice(0, 10 * FAILURE_CHARACTERS));
  const whole = oneLine(text.split(/\n[ \t]+(?:at|❯) /, 1)[0] ?? "");
  // Cut between words: half a secret would not be recognised and masked.
  const failure =
    whole.length > FAILURE_CHARACTERS ? `${whole.slice(0, whole.lastIndexOf(" ", FAILURE_CHARACTERS) + 1)}…` : whole;
  return { ...test, ...(failure && { failure }), ...(failedIn && { failedIn }), ...(failures > 1 && { failures }) };
}

export function outsideTests(where: string, detail: unknown = ""): string {
  return `${where} did not load, or failed outside its tests.\n${uncoloured(String(detail)).trim().slice(0, 600)}`.trim();
}

export function merge(reports: Report[]): Report {
  const unreached = reports.find((one) => one.unreached)?.unreached;
  const errors = [...new Set(reports.flatMap((one) => one.errors))];
  return { tests: reports.flatMap((one) => one.tests), errors, ...(unreached && { unreached }) };
}

export const having = (tests: TestCase[], wanted: TestCase["status"]): TestCase[] =>
  tests.filter(({ status }) => status === wanted);
export const idsOf = (tests: TestCase[]): string[] => tests.map(({ id }) => id);

export function hasTrouble({ tests, errors }: Report): boolean {
  return errors.length > 0 || tests.some(({ status }) => status === "failed");
}

/** The tests of a run's report, or with no report, the failures that its output names. */
export function namedTests({ tests, partial }: TestRun): TestCase[] {
  return partial?.failed ?? tests;
}

export function passedCount({ tests, partial }: TestRun): number {
  return partial?.counts?.passed ?? having(tests, "passed").length;
}
