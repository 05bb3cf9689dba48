import { INCOMPLETE, outsideTests, type Report, SEPARATOR, testCase } from "./report.ts";

const TARGET = /^ +(?:Running (?=.*\)$)(?:unittests )?(.+?) \((.+)\)|Doc-tests (\S+))$/s;
const RESULT = /^test (.+?)(?: - should panic| - compile(?: fail)?)? \.\.\. (ok|FAILED|ignored)(?:,.*)?$/s;

export function readCargo(text: string): Report {
  const report: Report = { tests: [], errors: [] };
  let scope: string | null = null;
  let file: string | null = null;
  let awaited = 0;
  let explained = true;
  for (const line of text.split("\n")) {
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
    // A doc test's line number moves with every edit above it.
    const name = path.replace(/ ?\(line \d+\)$/, "").replaceAll("::", SEPARATOR);
    report.tests.push(testCase(scope, name, word === "ok" ? "passed" : word === "FAILED" ? "failed" : "skipped", file));
  }
  if (awaited > 0) report.errors.push(INCOMPLETE);
  return report;
}

function binaryName(path: string): string {
  return (path.split(/[/\\]/).at(-1) ?? "").replace(/(?:-[\da-f]{16})?(?:\.exe)?$/, "");
}
