import { failedTotal } from "./complaints.ts";
import { judgeDiagnostics, type TestLines } from "./diagnostics.ts";
import { namesAnotherTest, type Sighting, sighting } from "./failure-lines.ts";
import { matches } from "./names.ts";
import { having, idsOf, type TestCase, type TestRun } from "./report.ts";
import { errorSignature, steadyLines } from "./signature.ts";
import { absent, BUILD_ERROR, LISTED, list, unusable } from "./wording.ts";

export interface Red {
  problems: string[];
  /** The tests that green must see pass. */
  ids: string[];
  /** There was no report, so only the exit code was judged. */
  weak: boolean;
  /** Planned names that were not themselves seen to fail, because the output names no tests or hides where they failed. */
  unconfirmed: string[];
}

export interface RedExpectation {
  names: readonly string[];
  /** Those of `names` that the plan says pass already. */
  alreadyPassing: readonly string[];
  /** The suite before the tests were written. A failure that was there already is red only if it is the planned test's own. */
  before?: TestRun | null | undefined;
  /** Where the tests stand, if the command is a check such as the compiler, and no test runner. */
  lines?: TestLines[] | undefined;
}

const LOAD_ERROR =
  /\b(?:SyntaxError|IndentationError|ModuleNotFoundError|ImportError|ERR_MODULE_NOT_FOUND|Cannot find module)\b|\[(?:build|setup) failed\]/;
const NO_TESTS = /^No test(?:s| files) found|^Could not find '/m;
const COMPILE_ERROR =
  /\.\w+:\d+:\d+: (?:fatal )?error\b|\bundefined reference to\b|\berror (?:TS|CS)\d+|COMPILATION ERROR|: [sS]yntax error\b/;

/** Red: each named test ran and failed in its own body, but for those that the plan says pass already. */
export function judgeRed(run: TestRun, plan: RedExpectation): Red {
  const weak = run.format === null;
  const blocked = unusable(run);
  if (blocked) return { problems: [blocked], ids: [], weak, unconfirmed: [] };
  const mustFail = plan.names.filter((name) => !plan.alreadyPassing.includes(name));
  const lines = weak && plan.lines?.filter(({ name }) => mustFail.includes(name));
  const diagnosed = lines && judgeDiagnostics(run, lines, plan.before);
  if (diagnosed) return { ...diagnosed, ids: [], weak: false };
  if (weak) return { ...redWithNoReport(run, mustFail, plan), ids: [], weak };

  const names = [...new Set([...plan.names, ...plan.alreadyPassing])];
  const named = (name: string, tests = run.tests) => tests.filter((test) => matches(test, name));
  const missing = names.filter((name) => named(name).length === 0);
  const skipped = names.filter(
    (name) => !missing.includes(name) && named(name).every(({ status }) => status === "skipped"),
  );
  const passing = mustFail.filter((name) => passes(named(name), named(name, plan.before?.tests ?? [])));
  const problems: string[] = [];
  if (missing.length > 0) problems.push(run.errors.length > 0 ? errorInstead(missing, run) : absent(missing, run));
  if (skipped.length > 0) {
    problems.push(
      `Expected ${list(skipped)} to run, but found it skipped. Remove the skip or todo mark, or mend the set-up that fails before it.`,
    );
  }
  if (passing.length > 0) problems.push(passedInstead(passing));
  const failed = having(run.tests, "failed");
  if (names.length === 0 && failed.every(({ failedIn }) => failedIn === "elsewhere")) {
    problems.push(
      "Expected a failing test, but none failed. Write a test of the new behaviour that loads, runs and fails.",
    );
  }
  const places = placesOf(mustFail, failed);
  const own = names.length > 0 ? run.tests.filter((test) => names.some((name) => matches(test, name))) : failed;
  const ids = idsOf(own.filter((test) => test.status !== "skipped"));
  return { problems: [...problems, ...places.problems], ids, weak, unconfirmed: places.unconfirmed };
}

/** Of the tests under one name, none fails, or the new ones pass while an old one fails as it did. */
function passes(now: TestCase[], earlier: TestCase[]): boolean {
  const gained = (status: TestCase["status"]): number => having(now, status).length - having(earlier, status).length;
  if (having(now, "failed").length === 0) return having(now, "passed").length > 0;
  const old = new Set(idsOf(having(earlier, "failed")));
  return gained("passed") > 0 && gained("failed") <= 0 && having(now, "failed").every(({ id }) => old.has(id));
}

/** Refuses each name whose failures all lie outside its tests, and notes those that cannot be placed. */
function placesOf(names: readonly string[], failed: TestCase[]): Pick<Red, "problems" | "unconfirmed"> {
  const problems: string[] = [];
  const unconfirmed: string[] = [];
  for (const name of names) {
    const own = failed.filter((test) => matches(test, name));
    if (!own[0] || own.some(({ failedIn }) => !failedIn)) continue;
    if (own.some(({ failedIn }) => failedIn === "unknown")) unconfirmed.push(name);
    else {
      problems.push(
        `Expected "${name}" to fail in its own body, but its set-up or tear-down failed, or it was cancelled, which is not red. Mend that, with stubs that return where a hook calls them. ${own[0].failure ?? ""}`.trim(),
      );
    }
  }
  return { problems, unconfirmed };
}

function errorInstead(names: readonly string[], run: TestRun): string {
  return `Expected ${list(names)} to run and fail, but found an error instead, which is not red. Mend it, adding empty stubs so that the tests load and compile. ${run.errors.slice(0, LISTED).join("\n")}`;
}

function passedInstead(names: readonly string[]): string {
  return `Expected ${list(names)} to fail before the code is written, but it passed. Assert the new behaviour, and leave the stubs empty.`;
}

/** Output that names tests must name each planned one as failing. Output that names none can only be taken on trust. */
function redWithNoReport(
  run: TestRun,
  mustFail: string[],
  plan: RedExpectation,
): Pick<Red, "problems" | "unconfirmed"> {
  const refuse = (problem: string) => ({ problems: [problem], unconfirmed: [] });
  const expectsFailure = mustFail.length > 0 || plan.names.length === 0;
  const counts = run.partial?.counts;
  // A script of the project's own may print its message after the name.
  const failed = (run.partial?.failed ?? []).flatMap((test) => {
    const [name = ""] = test.name.split(/: | - /, 1);
    return counts ? test : [test, { ...test, id: name, name }];
  });
  const listsFailures = Boolean(counts) || failed.length > 0;
  const countsMore = (failedTotal(run) ?? 0) > ((plan.before && failedTotal(plan.before)) ?? 0);
  if (run.exitCode === 0 && !(counts ? failed.length > 0 : countsMore)) {
    if (!expectsFailure) return { problems: [], unconfirmed: [] };
    return refuse(
      `Expected \`${run.command}\` to fail, but it exited with 0 and gave no test report. Make it run a test of the new behaviour, and let nothing exit the process early.`,
    );
  }
  const unlisted = mustFail.filter((name) => !failed.some((test) => matches(test, name)));
  if (mustFail.length > 0 && unlisted.length === 0) return placesOf(mustFail, failed);
  if (NO_TESTS.test(run.output)) {
    return refuse(
      `Expected a failing test, but \`${run.command}\` found no tests. Put them in a file that it picks up.`,
    );
  }
  if (counts && unlisted.length > 0 && run.errors.length > 0) return refuse(errorInstead(unlisted, run));
  const sign = (LOAD_ERROR.exec(run.output) ??
    (run.partial && (COMPILE_ERROR.exec(run.output) ?? BUILD_ERROR.exec(run.output))))?.[0];
  if (sign && !counts) {
    return refuse(
      `Expected a failing test, but found a load error (${sign}), which is not red. Add empty stubs so that the tests load and compile.`,
    );
  }
  if (plan.before?.format && plan.before.command === run.command && !counts) {
    return refuse(
      `Expected a test report as earlier, but \`${run.command}\` gave none, which is not red. Mend what its output shows, so that the tests run.`,
    );
  }
  if (!expectsFailure || !run.partial) return { problems: [], unconfirmed: mustFail };

  const seenAs = (wanted: Sighting) =>
    unlisted.filter((name) => (listsFailures ? null : sighting(run.output, name)) === wanted);
  if (seenAs("passed").length > 0) return refuse(passedInstead(seenAs("passed")));
  const unseen = seenAs(null);
  const noneSeen = unseen.length === mustFail.length;
  // An assertion that ends the program hides the planned tests after the first.
  if (unseen.length > 0 && (listsFailures || (noneSeen && namesAnotherTest(run.output)))) {
    return refuse(
      `Expected ${list(unseen)} to fail, but the output names no such test as failing, and another failure is not red. Use exactly the planned names, where \`${run.command}\` picks them up, and assert the new behaviour.`,
    );
  }
  if (noneSeen && plan.before && failsAsBefore(run, plan.before)) {
    return refuse(
      `Expected a new failure, but \`${run.command}\` fails just as it did before the tests were written. Make it run the new tests, and print the name of a test that fails.`,
    );
  }
  const places = placesOf(mustFail, failed);
  return { ...places, unconfirmed: [...places.unconfirmed, ...unseen] };
}

function failsAsBefore(run: TestRun, before: TestRun): boolean {
  if (before.exitCode === 0) return false;
  const old = new Set(steadyLines(before.output));
  const complaints = steadyLines(run.output).filter((line) => /fail|error|assert/i.test(line) && !/^make\b/.test(line));
  return complaints.length > 0
    ? complaints.every((line) => old.has(line))
    : errorSignature(before) === errorSignature(run);
}
