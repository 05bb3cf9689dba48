import type { TestRun } from "./report.ts";

const SIGNS = [
  /^\S*sh(?:\.exe)?: (?:(?:line )?\d+: )?(.+?): (?:command )?not found$/m,
  /^'(.+?)' is not recognized as an internal or external command/m,
  /^.*python[\d.]*(?:\.exe)?: No module named (\S+)$/m,
  /npx canceled due to missing packages.*?\["(@?[^@"]+)/,
  /^npm (?:error|ERR!) request to \S+\/(\S+) failed: cache mode is 'only-if-cached'/m,
  /^npm (?:error|ERR!) Missing script: "(.+?)"/m,
];

/** Says so if the command failed because its program is not there, which no change to the code can mend. */
export function missingRunner(run: TestRun): string | null {
  if (run.format !== null || run.partial?.counts || run.exitCode === 0 || run.timedOut) return null;
  const name = SIGNS.map((sign) => sign.exec(run.output)?.[1]).find(Boolean);
  if (!name && run.exitCode !== 126 && run.exitCode !== 127) return null;
  const what = name ? `"${name}" was not found` : "its program is missing or not executable";
  return `\`${run.command}\` ran no tests: ${what}. Install the test runner, or use a command that this project has.`;
}
