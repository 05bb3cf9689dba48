import { placeByFunctions, placeByGoogleTest, placeByPhpStack, placeByStack, placeByType } from "./failed-in.ts";
import { jvmClasses, methodsOf, placeByJvmStack } from "./jvm.ts";
import { mochaHook } from "./mocha.ts";
import {
  codeName,
  INCOMPLETE,
  outsideTests,
  type Paths,
  type Report,
  SCRIPT_FILE,
  SEPARATOR,
  type TestCase,
  testCase,
  uncoloured,
  withFailure,
} from "./report.ts";
import { decode, parseXml } from "./xml.ts";

type Child = "testsuites" | "testsuite" | "testcase" | "failure" | "error" | "skipped" | "system-out";
type Element = { [child in Child]?: Element[] } & {
  [text in "@name" | "@class" | "@classname" | "@file" | "@message" | "@status" | "@type" | "@time" | "#text"]?: string;
};

interface Sources extends Paths {
  /** Set in a report of Surefire's or Gradle's. */
  classes?: ReturnType<typeof jvmClasses>;
}

const PYTHON_FUNCTION = /^>?[ \t]*(?:async )?def (\w+)|\.py:\d+: in (\w+)$/gm;
const JVM_FRAME = /^[ \t]*at \S+\.[^.(\n]+\(/m;
const JVM_REPORTS = /^(|.*\/)(?:target\/\w+-reports|build\/test-results)\//;
/** What Surefire and Gradle call the failure of a class's own hook, unless by the name of the class. */
const CLASS_FAILURES = ["", "initializationError", "executionError", "classMethod"];

/** `path` is the report's own, if it is a file. */
export function readJunit(xml: string, paths: Paths, path = ""): Report {
  const root = parseXml<Element>(xml, ["system-out", "system-err"]);
  if (!root) return { tests: [], errors: [INCOMPLETE] };
  const report: Report = { tests: [], errors: [] };
  const module = JVM_REPORTS.exec(path)?.[1];
  collect(root, [], report, module === undefined ? paths : { ...paths, classes: jvmClasses(module, paths) });
  return report;
}

function collect(element: Element, suites: string[], report: Report, paths: Sources): void {
  for (const all of element.testsuites ?? []) collect(all, suites, report, paths);
  for (const suite of element.testsuite ?? []) collect(suite, [...suites, decode(suite["@name"])], report, paths);
  for (const test of element.testcase ?? []) {
    const own = decode(test["@name"]);
    const group = decode(test["@classname"]);
    if (own === group && test["@status"]) {
      report.tests.push(ctestCase(test, paths));
      continue;
    }
    // PHPUnit 9 lists a test with no assertion as an error, although it passes.
    const fault = test.failure?.[0] ?? test.error?.find((error) => !error["@type"]?.endsWith("RiskyTestError"));
    const detail = uncoloured(decode(fault?.["#text"]));
    const isFile = (path: string): boolean => SCRIPT_FILE.test(path) && paths.isFile(path);
    // node:test and Vitest report a file that ran no test as a test; pytest does so for one that it cannot import.
    if (isFile(own) || fault?.["@message"] === "collection failure" || (own === "internal" && group === "pytest")) {
      if (fault) report.errors.push(outsideTests(isFile(own) ? paths.relative(own) : own, detail.slice(-600)));
      continue;
    }
    const missingFixture = test.error && /^E +(fixture '.*' not found)/m.exec(detail);
    if (missingFixture) {
      report.errors.push(outsideTests(`${group}.${own}`, missingFixture[1]));
      continue;
    }
    const ofClass = own === "" || (JVM_FRAME.test(detail) && [group, ...CLASS_FAILURES].includes(own));
    const ofProvider = fault?.["@type"]?.startsWith("PHPUnit") && !group;
    const hook =
      fault &&
      (ofClass || ofProvider
        ? outsideTests(group || (suites.at(-1) ?? ""), detail)
        : mochaHook(`${group} ${own}`, detail));
    if (hook) {
      report.errors.push(hook);
      continue;
    }
    // A todo test has both <skipped> and <failure>. An <error> beside <skipped> is a tear-down's.
    const isSkipped = !test.error && (test.skipped || test["@status"] === "notrun");
    const status = isSkipped ? "skipped" : fault ? "failed" : "passed";
    // node:test gives every test the class "test", and nests its suites instead.
    const name = [...(group && group !== "test" ? [group] : suites), own].join(SEPARATOR);
    const file = isFile(group) ? paths.relative(group) : null;
    const found = file
      ? testCase(file, own, status)
      : testCase(null, name, status, test["@file"] ? paths.relative(decode(test["@file"])) : null);
    const message = decode(fault?.["@message"]);
    const previous = report.tests.at(-1);
    // pytest lists a test again when its tear-down fails after it did.
    if (message.startsWith("failed on teardown") && previous?.id === found.id) {
      previous.failures = (previous.failures ?? 1) + 1;
      continue;
    }
    const failures = (test.failure?.length ?? 0) + (test.error?.length ?? 0);
    const aliases = aliasesOf(test, detail, paths);
    if (aliases) found.aliases = aliases;
    if (!fault) report.tests.push(found);
    else {
      // PHPUnit starts with the test's name.
      const why = message || (test["@class"] ? detail.replace(/^.*::.*\n/, "") : detail);
      report.tests.push(
        withFailure({ ...found, detail: detail || why }, why, placeOf(test, detail, file, paths), failures),
      );
    }
  }
}

const phpMethod = (name: string): string => name.replace(/ with data set .*/s, "");

function aliasesOf(test: Element, detail: string, { classes }: Sources): string[] | undefined {
  const [group, own] = [decode(test["@classname"]), decode(test["@name"])];
  if (test["@class"]) return [codeName(group, phpMethod(own))];
  if (!classes) return undefined;
  const names = methodsOf(own, classes(group), detail).flatMap(({ name, title }) => (title ? [name, title] : name));
  return names.map((name) => codeName(group, name));
}

/** CTest calls a test "notrun" both when it skips itself and when its fixture fails or its program is missing. */
function ctestCase(test: Element, paths: Paths): TestCase {
  const name = decode(test["@name"]);
  const named = (status: TestCase["status"]): TestCase => ({
    ...testCase(null, name, status),
    aliases: [codeName(name)],
  });
  const reason = test.skipped?.[0]?.["@message"] ?? "";
  if (reason.startsWith("SKIP_") || test["@status"] === "disabled") return named("skipped");
  if (!test.failure && !test.skipped) return named("passed");
  const detail = uncoloured(decode(test["system-out"]?.[0]?.["#text"]));
  const why = detail
    .replace(/^(?:\[[-= A-Z]{10}\]|Running main\(\)|Note: Google Test| ?\d+ FAILED TEST|\S+:PASS$).*/gm, "")
    .trim();
  return withFailure(
    { ...named("failed"), detail },
    why,
    test.skipped ? "elsewhere" : placeByGoogleTest(detail, paths),
  );
}

function placeOf(test: Element, detail: string, file: string | null, paths: Sources): TestCase["failedIn"] {
  const fault = test.failure?.[0] ?? test.error?.[0];
  const message = decode(fault?.["@message"]);
  const group = decode(test["@classname"]);
  const own = decode(test["@name"]);
  if (group === "test") return placeByType(fault?.["@type"], message, Number(test["@time"]));
  if (/^failed on (?:setup|teardown)/.test(message)) return "elsewhere";
  if (test["@class"]) return placeByPhpStack(phpMethod(own), detail, paths);
  if (file || (/\.[cm]?[jt]sx?:\d+:\d+/.test(detail) && !/\.py:\d+: /.test(detail)))
    return placeByStack(detail, file, paths);
  if (JVM_FRAME.test(detail)) return placeByJvmStack(methodsOf(own, paths.classes?.(group) ?? [], detail), detail);
  // pytest tells of set-up by itself, but for unittest's classes.
  const python = [...detail.matchAll(PYTHON_FUNCTION)].map(([, defined, called]) => defined ?? called ?? "");
  if (python.length > 0 && /(?:^|\.)[A-Z]\w*$/.test(group)) return placeByFunctions(own, python);
  if (test.failure) return undefined;
  return /\b(?:set[ -]?up|tear[ -]?down|fixture|hook)\b/i.test(`${message} ${detail}`) ? "elsewhere" : "unknown";
}
