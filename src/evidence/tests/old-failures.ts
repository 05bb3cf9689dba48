// An old failure excuses itself and nothing else.
import { hasTrouble, having, namedTests, passedCount, type TestCase, type TestRun } from "./report.ts";
import { steadyLines } from "./signature.ts";
import { ending, list } from "./wording.ts";

/** The ids of `failed`, by whether the same test failed earlier. Each earlier failure excuses one. */
export function sortFailures(
  failed: TestCase[],
  now: TestCase[],
  earlier: TestCase[],
): { newFailures: string[]; preexisting: string[] } {
  const namesakes = byId(now);
  const before = byId(earlier);
  const old = byId(having(earlier, "failed"));
  const sorted = { newFailures: [] as string[], preexisting: [] as string[] };
  for (const test of failed) {
    const shared = [namesakes, before].some((all) => all.get(test.id)?.some(({ status }) => status !== "failed"));
    const candidates = old.get(test.id) ?? [];
    const at = candidates.findIndex((was) => isSameFailure(test, was, shared));
    if (at >= 0) candidates.splice(at, 1);
    sorted[at >= 0 ? "preexisting" : "newFailures"].push(test.id);
  }
  return sorted;
}

function byId(tests: TestCase[]): Map<string, TestCase[]> {
  const groups = new Map<string, TestCase[]>();
  for (const test of tests) {
    const group = groups.get(test.id);
    if (group) group.push(test);
    else groups.set(test.id, [test]);
  }
  return groups;
}

/** Where a test that does not fail shares the id, only file, suites and message tell the two apart. */
function isSameFailure(test: TestCase, was: TestCase, shared: boolean): boolean {
  if (!was.failure) return true;
  if ((test.failures ?? 1) > (was.failures ?? 1)) return false;
  const marks = ({ file, name, failure = "" }: TestCase): string => [file, name, ...steadyLines(failure)].join("\n");
  return !shared || marks(test) === marks(was);
}

/** For a run with no other fault: whether old failures account for how the command ended. Adds to `green`. */
export function judgeExit(
  run: TestRun,
  before: TestRun | null,
  green: { problems: string[]; preexisting: string[] },
): void {
  const { problems, preexisting } = green;
  const old = preexisting.length;
  if (old > 0 && run.unreached) {
    problems.push(
      `${list(preexisting)} failed before too, but the run proves too little while it does. ${run.unreached}`,
    );
    return;
  }
  if (run.exitCode === 0) return;
  const sameCommand = before?.command === run.command;
  if (old > 0 && run.afterTests === undefined) {
    // Mocha exits with its number of failures.
    const usual = [before?.exitCode, ...(before?.exitCode === 0 ? [] : [1, old])];
    if (!sameCommand || usual.includes(run.exitCode)) return;
  } else if (before && endsAsBefore(run, before)) {
    preexisting.push(run.command);
    return;
  }
  problems.push(
    `No ${old > 0 ? "new " : ""}test failed, but \`${run.command}\` ${ending(run)} where 0 was expected. Look in the output for an unhandled error or a later step that fails.`,
  );
}

/** Something other than a test failed then too, and it has nothing new to say. Tables of coverage move with any change. */
function endsAsBefore(run: TestRun, before: TestRun): boolean {
  if (before.exitCode !== run.exitCode || before.unreached || passedCount(before) === 0) return false;
  if (before.afterTests === undefined || run.afterTests === undefined)
    return !hasTrouble({ tests: namedTests(before), errors: before.errors });
  const said = (text: string): string[] => steadyLines(text.replace(/^.*[|%].*$/gm, ""));
  const old = new Set(said(before.afterTests));
  return said(run.afterTests).every((line) => old.has(line));
}
