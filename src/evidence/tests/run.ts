import { mkdirSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import type { CommandRun } from "../command.ts";
import { excerpt } from "../output.ts";
import { missingRunner } from "./missing-runner.ts";
import { type Found, pathsIn, readOutput, readReportFile } from "./read.ts";
import { INCOMPLETE, merge, type TestRun } from "./report.ts";
import { namedFiles, watch, xmlFilesUnder } from "./report-files.ts";

export type { TestCase, TestRun } from "./report.ts";

type Run = (command: string, options: { env: Record<string, string> }) => Promise<CommandRun>;

/** Runs a test command and finds its report. `dir` is a folder outside the user's files. */
export async function runTests(run: Run, command: string, place: { root: string; dir: string }): Promise<TestRun> {
  const { root, dir } = place;
  const pytestReport = join(dir, "pytest.xml");
  mkdirSync(dir, { recursive: true });
  rmSync(pytestReport, { force: true });
  const named = namedFiles(command, root);
  const isFresh = watch([...named, ...xmlFilesUnder(root)]);
  const ran = await run(command, { env: environment(pytestReport) });

  const output = readText(ran.outputFile);
  const paths = pathsIn(root, realpathSync(root));
  const readFresh = async (files: string[]): Promise<Found[]> =>
    (await Promise.all(files.filter(isFresh).map((file) => readReportFile(readText(file), paths)))).flat();
  // A runner with two reporters tells of each test twice, so the first source that has a report is the only one.
  let found = await readFresh(named);
  if (found.length === 0) found = await readOutput(output, paths);
  // The cut falls between a test's output lines as a rule, but Go has no count of tests to prove it by.
  if (ran.cut && found.some(({ format }) => format === "go"))
    found.push({ format: "go", tests: [], errors: [INCOMPLETE] });
  found.push(...(await readFresh([pytestReport])));
  if (found.length === 0) found = await readFresh(xmlFilesUnder(root).sort());

  const { exitCode, timedOut } = ran;
  const format = found[0]?.format ?? null;
  const result: TestRun = { command, exitCode, timedOut, output: excerpt(output), format, ...merge(found) };
  const missing = missingRunner(result);
  return missing ? { ...result, errors: [missing] } : result;
}

function environment(pytestReport: string): Record<string, string> {
  const quoted = `'${pytestReport.replaceAll("'", `'"'"'`)}'`;
  return {
    // pytest cannot print a report. A --junitxml of the user's own comes later and wins.
    PYTEST_ADDOPTS: `--junitxml=${quoted} ${process.env.PYTEST_ADDOPTS ?? ""}`.trim(),
    // Python trusts its cache for a file rewritten within the second at the same size.
    PYTHONDONTWRITEBYTECODE: "1",
  };
}

function readText(path: string): string {
  const bytes = readFileSync(path);
  const mark = bytes.toString("hex", 0, 2);
  const text = new TextDecoder(mark === "fffe" ? "utf-16le" : mark === "feff" ? "utf-16be" : "utf-8").decode(bytes);
  return stripVTControlCharacters(text).replaceAll("\r\n", "\n");
}
