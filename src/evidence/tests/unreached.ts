// What a failing test keeps from running, and what runs after the tests. An old failure excuses neither.
import { posix } from "node:path";
import { excerpt } from "../output.ts";
import { isGradle } from "./gradle.ts";
import type { TestRun } from "./report.ts";
import { isRunner, type Read, type Step, settingsFiles } from "./steps.ts";

const BAIL_FLAG =
  /\s--?(?:bail|fail-?fast|stop-on-(?:failure|defect))(?![= ](?:0|false)\b)(?![\w-])|mocha\b.*\s-b\b|unittest\b.*\s-v?fv?\b/;
const BAIL_SETTING =
  /^(?!\s*(?:\/\/|#)).*?(?<![\w-])(?:bail["']?\s*:\s*(?:true|[1-9])|--fail-fast|stopOn(?:Failure|Defect)="true")/m;
/** The last line that each runner prints about its tests. */
const SUMMARY =
  /^(?:1\.\.\d+|# (?:duration_ms|pass|fail) .*|\{"(?:Time|Action|num\w+)":.*|test result: .*|(?:OK|FAILED)(?: \(.*\))?|[= ]*\d+ (?:passed|failed).* in \d.*| +Duration .*| +\d+ (?:passing|pending|failing)\b.*|<\/testsuites?>)$/gm;

/** `reports` counts the reports that the command gave, one for each runner that ran. */
export function afterFailure(
  run: { output: string; reports: number; failed: boolean },
  steps: Step[],
  read: Read,
): Pick<TestRun, "unreached" | "afterTests"> {
  const runners = steps.filter(isRunner);
  const last = runners[run.reports - 1] ?? runners.at(-1);
  const later = last ? steps.slice(steps.indexOf(last) + 1) : [];
  const summary = [...run.output.matchAll(SUMMARY)].at(-1);
  const afterTests = excerpt(summary ? run.output.slice(summary.index + summary[0].length) : "");
  if (!run.failed) return { afterTests };
  const unreached =
    last?.joint === "&&" && later[0]
      ? `\`${later[0].text}\` does not run while a test before it fails. Give it a command of its own.`
      : stoppedEarly(run.output, runners, read);
  // The exit code is that of the last step, which a failing test does not explain unless that step is a runner.
  const endsElsewhere = last?.joint !== "||" && later.length > 0;
  return { ...(unreached && { unreached }), ...(endsElsewhere && { afterTests }) };
}

function stoppedEarly(output: string, runners: Step[], read: Read): string | null {
  const stopped = (how: string): string => `The runner stops at a failure, so the tests after it never ran. ${how}`;
  if (/^!+ (?:xdist\S+ )?stopping after \d+ failures? !+$/m.test(output)) return stopped("Add `--maxfail=0`.");
  if (/^error: test failed, to rerun/m.test(output) && !/^error: \d+ targets? failed/m.test(output))
    return stopped("Add `--no-fail-fast`.");
  if (/^\[INFO\] .* SKIPPED$/m.test(output)) return stopped("Add `-Dmaven.test.failure.ignore`.");
  if (output.includes("ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL")) return stopped("Add `--no-bail` before the script's name.");
  const hasModules = /^\s*include\b/m.test(read("settings.gradle") ?? read("settings.gradle.kts") ?? "");
  if (hasModules && runners.some((step) => isGradle(step) && !step.text.includes("--continue")))
    return stopped("Add `--continue`.");
  const bails = ({ text, cwd }: Step): boolean =>
    !/\s--(?:no-bail|no-fail-fast|bail[= ](?:0|false))\b/.test(text) &&
    (BAIL_FLAG.test(text) || settingsFiles(text).some((file) => BAIL_SETTING.test(read(posix.join(cwd, file)) ?? "")));
  return runners.some(bails) ? stopped("Use a command that turns its bail or fail-fast option off.") : null;
}
