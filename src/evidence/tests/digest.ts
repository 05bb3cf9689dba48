// A run's output for whoever must mend it: the failures, without the passes.
import { oneLine } from "../../protocol/text.ts";
import { excerpt } from "../output.ts";
import { withoutGoPasses } from "./go.ts";
import { titleOf } from "./names.ts";
import { withoutDataReports } from "./read.ts";
import { having, type Report } from "./report.ts";

const DETAIL_CHARACTERS = 3000;
const OUTPUT_BYTES = 20 * 1024;
const UNSHOWN_BYTES = 12 * 1024;

const anyLine = (patterns: RegExp[]): RegExp =>
  new RegExp(`^(?:${patterns.map(({ source }) => source).join("|")})(?:\\n|$)`, "gm");
const PASSES = anyLine([
  // TAP
  /( *)ok \d+\b.*(?:\n\1 +---(?:\n\1 .*)*?\n\1 +\.\.\.)?| *# Subtest: .*| +1\.\.\d+/,
  // node:test, Jest, Vitest, Mocha
  / *[✔✓√↓] .*| ?PASS .*/,
  // unittest, Django's migrations, Cargo
  /(?:\w+ \([\w.]+\)\n)?.* \.\.\. (?:ok|ignored\b.*|skipped .*)| {2}Applying \S+ OK/,
  // pytest
  /[^\s:]+::.* (?:PASSED|SKIPPED)\b.*|PASSED \S+::.*|\S+\.py [.s]+ +\[ *\d+%\]|[.s]+ +\[ *\d+%\]/,
  // Go
  /=== (?:RUN|PAUSE|CONT) .*| *--- (?:PASS|SKIP): .*|(?:ok|\?) +\t.*/,
  // CTest, GoogleTest, Unity and the build before them
  / +Start +\d+: .*| *\d+\/\d+ Test +#.* Passed .*|\[ RUN {6}\] .*\n\[ {7}OK \] .*|\[ *\d+%\] (?:Buil[dt]|Linking) .*|\S+:PASS/,
  // Maven, Gradle, dotnet
  /\[INFO\] (?:Running \S+|Tests run: \d+, Failures: 0, Errors: 0, .*|Download(?:ing|ed) from .*|-.*-|)/,
  /> Task \S+(?: (?:UP-TO-DATE|NO-SOURCE|FROM-CACHE|SKIPPED))?| {2}Passed \S.*\]/,
]);
const RUNNER_FRAMES = anyLine([
  /[ \t]+at (?:\S+\/)?(?:org\.(?:junit|gradle|apache\.maven)|worker\.org|jdk\.|java\.(?:lang\.reflect|util\.stream)).*/,
  /[ \t]+(?:at )?.*\(node:internal\/.*\)/,
]);

/** A failure that only the report explains, or that is cut from a long output, comes first. */
export function failureDigest(output: string, { tests, errors }: Report): string {
  const rest = withoutGoPasses(withoutDataReports(output.replaceAll("\r\n", "\n")))
    .replace(/^(.{2000}).+/gm, "$1…")
    .replace(PASSES, "")
    .replace(RUNNER_FRAMES, "")
    .replace(/\n{3,}/g, "\n\n");
  const kept = excerpt(rest.trim(), OUTPUT_BYTES);
  const shown = kept.replace(/\s+/g, " ");
  const isShown = (message: string): boolean =>
    shown.includes(
      oneLine(message)
        .replace(/^[\w.]+: /, "")
        .slice(0, 20),
    );
  const failures = having(tests, "failed").flatMap(({ id, name, failure = "", detail = failure }) =>
    shown.includes(titleOf(name).replace(/\W*[({].*/, "")) && isShown(failure)
      ? []
      : `FAILED ${id}\n${detail.replace(RUNNER_FRAMES, "").trim().slice(0, DETAIL_CHARACTERS)}`,
  );
  const outside = errors.filter((error) => !isShown(error.slice(error.indexOf("\n") + 1)));
  const unshown = [...outside, ...failures].join("\n\n").replace(RUNNER_FRAMES, "");
  return `${excerpt(unshown, UNSHOWN_BYTES)}\n\n${kept}`.trim();
}
