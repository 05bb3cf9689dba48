import { INCOMPLETE, outsideTests, type Report, SEPARATOR, testCase, withFailure } from "./report.ts";

const LINES_SEARCHED = 100;
const TARGET = /^ +(?:Running (?=.*\)$)(?:unittests )?(.+?) \((.+)\)|Doc-tests (\S+))$/s;
const RESULT = /^test (.+?)(?: - should panic| - compile(?: fail)?)? \.\.\. (ok|FAILED|ignored)(?:,.*)?$/s;

export function readCargo(text: string): Report {
  const report: Report = { tests: [], errors: [] };
  let scope: string | null = null;
  let file: string | null = null;
  let awaited = 0;
  let explained = true;
  const failedAt = new Map<string, number>();
  const lines = text.split("\n");
  for (const [index, line] of lines.entries()) {
    const at = failedAt.get(/^---- (.+) stdout ----$/.exec(line)?.[1] ?? "") ?? -1;
    const failed = report.tests[at];
    if (failed) report.tests[at] = withFailure(failed, panicIn(lines.slice(index + 1, index + LINES_SEARCHED)));
    const target = TARGET.exec(line);
    if (target) {
      file = target[1] ?? null;
      scope = file ? `${binaryName(target[2] ?? "")} ${file}` : `${target[3]} doc`;
    }
    const unbuilt = /^error: could not compile (`.+?`)/.exec(line);
    if (unbuilt) report.errors.push(outsideTests(`The crate ${unbuilt[1]}`));
    const announced = /^running (\d+) tests?$/.exec(line);
    if (announced) {
      if (awaited > 0) report.errors.push(INCOMPLETE);
      awaited = Number(announced[1]);
      explained = false;
    }
    // A test that prints what looks like a result takes the place of a real one.
    if (line.startsWith("test result: FAILED") && !explained) report.errors.push(outsideTests(scope ?? "A target"));
    // Once every result is in, such lines are only what a failing test printed.
    const [, path, word] = (awaited > 0 && RESULT.exec(line)) || [];
    if (!path) continue;
    awaited -= 1;
    explained ||= word === "FAILED";
    if (word === "FAILED") failedAt.set(path, report.tests.length);
    // A doc test's line number moves with every edit above it.
    const name = path.replace(/ ?\(line \d+\)$/, "").replaceAll("::", SEPARATOR);
    report.tests.push(testCase(scope, name, word === "ok" ? "passed" : word === "FAILED" ? "failed" : "skipped", file));
  }
  if (awaited > 0) report.errors.push(INCOMPLETE);
  return report;
}

/** The panic's message, or else the start of what the test printed. */
function panicIn(lines: string[]): string {
  const [own = ""] = lines.join("\n").split(/^(?:---- |failures:$|note: run with|stack backtrace:)/m, 1);
  return own.split(/^thread .* panicked at .*:\n/m).at(-1) ?? "";
}

function binaryName(path: string): string {
  return (path.split(/[/\\]/).at(-1) ?? "").replace(/(?:-[\da-f]{16})?(?:\.exe)?$/, "");
}
