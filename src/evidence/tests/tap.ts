import { posix } from "node:path";
import { Parser, type Result } from "tap-parser";
import { placeByStack, placeByType } from "./failed-in.ts";
import { failureBlocks } from "./failure-lines.ts";
import { readMochaTap } from "./mocha.ts";
import {
  hasTrouble,
  INCOMPLETE,
  outsideTests,
  type Paths,
  type Report,
  SCRIPT_FILE,
  SEPARATOR,
  type TestCase,
  testCase,
  withFailure,
} from "./report.ts";

type Events = [type: string, data: unknown][];
interface Point {
  result: Result;
  children: Point[];
}

const FAILURE = /^not ok \d+\b(?![^\n]*(?<!\\)#\s*(?:skip|todo))/im;
/** What tests print arrives as comments, megabytes of which are slow to parse. The parser recurses on indentation. */
const UNREAD = /^(?:#(?! Subtest)| {200}).*\n?/gm;

/** One command can print several documents, as `npm test --workspaces` does. */
export function readTapDocuments(text: string, paths: Paths): Report[] {
  const runs = text.split(/^(?= RUN {2}v\d\S* )/m).filter((run) => /^TAP version/m.test(run));
  return (runs.length > 0 ? runs : [text]).flatMap((run) => readRun(run, paths));
}

function readRun(text: string, paths: Paths): Report[] {
  // The parser stops for good at a line that holds one of these.
  const documents = text.replace(/\r(?!\n)|[\u2028\u2029]/g, " ").split(/^(?=TAP version \d+$)/m);
  const versioned = documents.filter((document) => document.startsWith("TAP version"));
  const reports = (versioned.length > 0 ? versioned : documents).flatMap(
    (each) => readMochaTap(each) ?? readDocument(each, paths),
  );
  const isVitest = /^ +Test Files {2}/m.test(text);
  const [first = { tests: [], errors: [] }, ...rest] = isVitest
    ? reports.map((one) => withVitestText(one, text, paths))
    : reports;
  // What a test prints can end a document early, and the parser passes over the failures after it.
  return [!reports.some(hasTrouble) && FAILURE.test(text) ? { ...first, errors: [INCOMPLETE] } : first, ...rest];
}

/** Vitest's TAP has one frame of each stack, and nothing of a suite's hooks. Its default reporter has the rest. */
function withVitestText({ tests, errors }: Report, text: string, paths: Paths): Report {
  // It names files from the folder that it ran in.
  const folder = paths.relative(/^ RUN {2}v\S+ (.+)$/m.exec(text)?.[1] ?? ".");
  const inFolder = (path: string): string => (posix.isAbsolute(path) ? path : posix.join(folder, path));
  const sources: Paths = { ...paths, read: (path) => paths.read?.(inFolder(path)) ?? null };
  const blocks = failureBlocks(text);
  const suites = failureBlocks(/ Failed Suites \d+ ⎯.*?(?= Failed Tests \d+ ⎯|$)/s.exec(text)?.[0] ?? "")
    .filter(({ name }) => !errors.some((error) => error.startsWith(`${name} did not load`)))
    .map(({ name, detail }) => outsideTests(name, detail));
  const unhandled = /^Vitest caught \d+ unhandled errors? .*\n.*\n([\s\S]{0,600})/m.exec(text);
  return {
    tests: tests.map((test) => {
      const own = test.status === "failed" ? blocks.filter(({ name }) => name === test.id) : [];
      const file = test.file && inFolder(test.file);
      if (own.length === 0) return { ...test, file };
      const places = own.map(({ detail }) => placeByStack(detail, test.file, sources));
      const at = Math.max(places.indexOf(undefined), 0);
      return withFailure(testCase(test.file, test.name, "failed", file), own[at]?.detail, places[at], own.length);
    }),
    errors: [...errors, ...suites, ...(unhandled ? [outsideTests("The suite", unhandled[1])] : [])],
  };
}

function readDocument(text: string, paths: Paths): Report {
  const events = Parser.parse(text.replace(UNREAD, "")) as Events;
  const report: Report = { tests: [], errors: [] };
  const points = pointsOf(events);
  for (const point of points) collect(point, [], report, paths);
  const plan = events.find(([type]) => type === "plan")?.[1] as { start: number; end: number } | undefined;
  if (!plan || plan.end - plan.start + 1 > points.length || events.some(([type]) => type === "bailout")) {
    report.errors.push(INCOMPLETE);
  }
  return report;
}

function pointsOf(events: Events): Point[] {
  const points: Point[] = [];
  let children: Point[] = [];
  for (const [type, data] of events) {
    if (type === "child") children = pointsOf(data as Events);
    if (type !== "assert") continue;
    points.push({ result: data as Result, children });
    children = [];
  }
  return points;
}

const hasFailed = ({ result }: Point): boolean => !result.ok && !result.skip && !result.todo;

function collect(point: Point, parents: string[], report: Report, paths: Paths): void {
  const { result, children } = point;
  // Vitest's flat reporter joins the file and the suites into the name.
  const names = [...parents, ...(result.name || `test ${result.id}`).split(SEPARATOR)];
  const from = report.tests.length;
  for (const child of children) collect(child, names, report, paths);
  const [first = "", ...rest] = names;
  const file = SCRIPT_FILE.test(first) && paths.isFile(first) ? paths.relative(first) : null;
  // node:test reports a file that ran no test as a test of its own, which passes if the file exits with 0.
  const isFile = file !== null && rest.length === 0 && !isNodeTest(result);
  const name = (file && rest.length > 0 ? rest : names).join(SEPARATOR);
  if (isFile || result.diag?.type === "suite" || (result.buffered && children.length > 0)) {
    if (hasFailed(point) && (!children.some(hasFailed) || result.diag?.failureType === "hookFailed")) {
      const error = result.diag?.error;
      report.errors.push(outsideTests(isFile ? file : `The suite "${name}"`, error?.message ?? error));
    }
    return;
  }
  const status = result.skip || result.todo ? "skipped" : result.ok ? "passed" : "failed";
  const test = testCase(rest.length > 0 ? file : null, name, status);
  report.tests.push(status === "failed" ? explain(test, result, report.tests.slice(from), paths) : test);
}

function explain(test: TestCase, { diag, time }: Result, subtests: TestCase[], paths: Paths): TestCase {
  const message = diag?.error?.message ?? diag?.error ?? diag?.message;
  if (!diag?.failureType)
    return withFailure(test, message, placeByStack(`${message}\n at ${diag?.at}`, test.file, paths));
  // node:test names the file only of a test that fails, so the id does without it.
  const located = typeof diag.location === "string" ? paths.relative(diag.location.replace(/:\d+:\d+$/, "")) : null;
  const failed = subtests.filter(({ status }) => status === "failed");
  const inherits = diag.failureType === "subtestsFailed" && failed.every(({ failedIn }) => failedIn);
  const place = inherits
    ? (failed[0]?.failedIn ?? "elsewhere")
    : placeByType(diag.failureType, String(message), time ?? 0);
  return withFailure({ ...test, file: test.file ?? located }, message, place);
}

/** A failing test that is merely named after a file: a failing file has an exit code, or starts at 1:1. */
function isNodeTest({ diag }: Result): boolean {
  return typeof diag?.location === "string" && !diag.location.endsWith(":1:1");
}
