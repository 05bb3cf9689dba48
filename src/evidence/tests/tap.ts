import { Parser, type Result } from "tap-parser";
import {
  INCOMPLETE,
  merge,
  outsideTests,
  type Paths,
  type Report,
  SCRIPT_FILE,
  SEPARATOR,
  testCase,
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
export function readTap(text: string, paths: Paths): Report {
  // The parser stops for good at a line that holds one of these.
  const documents = text.replace(/\r(?!\n)|[\u2028\u2029]/g, " ").split(/^(?=TAP version \d+$)/m);
  const versioned = documents.filter((document) => document.startsWith("TAP version"));
  const report = merge((versioned.length > 0 ? versioned : documents).map((each) => readDocument(each, paths)));
  // What a test prints can end a document early, and the parser passes over the failures after it.
  const clean = report.errors.length === 0 && report.tests.every(({ status }) => status !== "failed");
  return clean && FAILURE.test(text) ? { ...report, errors: [INCOMPLETE] } : report;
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
  for (const child of children) collect(child, names, report, paths);
  const [first = "", ...rest] = names;
  const file = SCRIPT_FILE.test(first) && paths.isFile(first) ? paths.relative(first) : null;
  // node:test reports a file that ran no test as a test of its own, which passes if the file exits with 0.
  const isFile = file !== null && rest.length === 0 && !isNodeTest(result);
  const name = (file && rest.length > 0 ? rest : names).join(SEPARATOR);
  if (isFile || result.diag?.type === "suite" || (result.buffered && children.length > 0)) {
    if (hasFailed(point) && !children.some(hasFailed)) {
      const error = result.diag?.error;
      report.errors.push(outsideTests(isFile ? file : `The suite "${name}"`, error?.message ?? error));
    }
    return;
  }
  const status = result.skip || result.todo ? "skipped" : result.ok ? "passed" : "failed";
  report.tests.push(testCase(rest.length > 0 ? file : null, name, status));
}

/** A failing test that is merely named after a file: a failing file has an exit code, or starts at 1:1. */
function isNodeTest({ diag }: Result): boolean {
  return typeof diag?.location === "string" && !diag.location.endsWith(":1:1");
}
