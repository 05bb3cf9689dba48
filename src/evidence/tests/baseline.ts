// Tests that fail before a change: whether they leave a start to compare with, and what became of them.

import { oneLine } from "../../protocol/text.ts";
import { complaintsOf } from "./complaints.ts";
import { matches, titleOf } from "./names.ts";
import { withRenamedFailures } from "./renamed.ts";
import { having, namedTests, passedCount, type TestRun } from "./report.ts";

/** A baseline is unsound with this many failures, or with a few that are a tenth of its tests. */
const MANY_FAILURES = 25;
const FEW_FAILURES = 3;

/** Why a failed run of the tests would hide a change's faults, or keep it from ever being green. */
export function baselineProblems(run: TestRun, projectHasTests: boolean): string[] {
  const { command, exitCode, format, errors, partial } = run;
  if (run.unreached) return [run.unreached];
  if (!format && !partial?.counts) {
    return projectHasTests
      ? [
          `${command} fails already and gives no report, so only the lines that it prints can tell a new failure from an old one. If it stops at a failure, the tests after that never run.`,
        ]
      : [];
  }
  const passed = passedCount(run);
  const failed = having(namedTests(run), "failed").length + errors.length;
  if (failed === 0) return passed > 0 ? [`${command} exits with ${exitCode} already, although no test fails.`] : [];
  const much =
    failed >= MANY_FAILURES ||
    (failed >= FEW_FAILURES && failed * 10 >= passed + failed) ||
    (passed === 0 && errors.length > 0);
  return much
    ? [
        `Much fails before any change: ${failed} tests or files, against ${passed} that pass. They would show no fault of the change.`,
      ]
    : [];
}

/** The old failures that are now skipped, or that the diff takes away. A hook that was mended is merely absent. */
export function silencedTests(baseline: TestRun[], runs: TestRun[], diff: string, mayGo: string[]): string[] {
  const takenOut = diff.match(/^-.*/gm)?.join("\n") ?? "";
  return baseline.flatMap(({ command, tests }) => {
    const now = runs.findLast((run) => run.command === command)?.tests;
    return withRenamedFailures(tests, now ?? []).flatMap((test) => {
      if (!now || test.status !== "failed" || mayGo.some((name) => matches(test, name))) return [];
      const same = now.filter(({ id }) => id === test.id);
      const isGone =
        same.length > 0 ? same.every(({ status }) => status === "skipped") : takenOut.includes(titleOf(test.name));
      return isGone ? test.id : [];
    });
  });
}

/** A test that fails in another way than at the baseline may have been broken a second time, so both ways are given. */
export function whyItFails(baseline: TestRun[], runs: TestRun[], name: string): string | undefined {
  const whole = runs.findLast(({ command, format }) => command === name && !format);
  if (whole) return oneLine(complaintsOf(whole).join("; "), 480) || undefined;
  const [now, then] = [runs, baseline].map(
    (each) =>
      each.flatMap(namedTests).findLast(({ id, failure }) => id === name && failure)?.failure ??
      each
        .flatMap(({ errors }) => errors)
        .find((error) => error.startsWith(`${name}\n`))
        ?.slice(name.length),
  );
  return now && then && now !== then ? `${oneLine(now, 240)} (before the change: ${oneLine(then, 240)})` : now;
}
