import { XMLParser, XMLValidator } from "fast-xml-parser";
import { placeByFunctions, placeByStack, placeByType } from "./failed-in.ts";
import { mochaHook } from "./mocha.ts";
import {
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

type Element = { [child in "testsuites" | "testsuite" | "testcase" | "failure" | "error" | "skipped"]?: Element[] } & {
  [text in "@name" | "@classname" | "@file" | "@message" | "@status" | "@type" | "@time" | "#text"]?: string;
};

const REFLECTION = /\b(?:java\.lang|jdk\.internal|sun)\.reflect\./;
const PYTHON_FUNCTION = /^>?[ \t]*(?:async )?def (\w+)|\.py:\d+: in (\w+)$/gm;
const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };

/** The parser's own decoding gives up on a report with very many entities, and only a few values are needed. */
function decode(value = ""): string {
  return value.replace(/&(#x[\da-fA-F]{1,5}|#\d{1,6}|[a-z]+);/g, (whole, name: string) =>
    name.startsWith("#") ? String.fromCodePoint(Number(`0${name.slice(1)}`)) : (ENTITIES[name] ?? whole),
  );
}

export function readJunit(xml: string, paths: Paths): Report {
  const report: Report = { tests: [], errors: [] };
  try {
    if (XMLValidator.validate(xml) !== true) return { tests: [], errors: [INCOMPLETE] };
    const parser = new XMLParser({
      ignoreAttributes: false,
      attributeNamePrefix: "@",
      alwaysCreateTextNode: true,
      parseTagValue: false,
      processEntities: false,
      stopNodes: ["*.system-out", "*.system-err"],
      isArray: (_name, _path, _leaf, isAttribute) => !isAttribute,
    });
    collect(parser.parse(xml), [], report, paths);
  } catch {
    report.errors.push(INCOMPLETE);
  }
  return report;
}

function collect(element: Element, suites: string[], report: Report, paths: Paths): void {
  for (const all of element.testsuites ?? []) collect(all, suites, report, paths);
  for (const suite of element.testsuite ?? []) collect(suite, [...suites, decode(suite["@name"])], report, paths);
  for (const test of element.testcase ?? []) {
    const own = decode(test["@name"]);
    const group = decode(test["@classname"]);
    const fault = test.failure?.[0] ?? test.error?.[0];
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
    // Surefire gives no name to the failure of a class's own hook.
    const hook = fault && (own === "" ? outsideTests(group, detail) : mochaHook(`${group} ${own}`, detail));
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
    report.tests.push(
      fault ? withFailure(found, message || detail, placeOf(test, detail, file, paths), failures) : found,
    );
  }
}

function placeOf(test: Element, detail: string, file: string | null, paths: Paths): TestCase["failedIn"] {
  const fault = test.failure?.[0] ?? test.error?.[0];
  const message = decode(fault?.["@message"]);
  const group = decode(test["@classname"]);
  const own = decode(test["@name"]);
  if (group === "test") return placeByType(fault?.["@type"], message, Number(test["@time"]));
  if (/^failed on (?:setup|teardown)/.test(message)) return "elsewhere";
  if (file || (/\.[cm]?[jt]sx?:\d+:\d+/.test(detail) && !/\.py:\d+: /.test(detail)))
    return placeByStack(detail, file, paths);
  const java = [...detail.matchAll(/^[ \t]*at (\S+)\.([^\s.(]+)\(/gm)];
  if (java.length > 0) {
    const methods = java.map(([, , method = ""]) => method);
    if (!placeByFunctions(own, methods)) return undefined;
    // A hook may have any name. It is a method that the runner called, which is not the test.
    const called = java.some(
      ([, owner = ""], at) => !REFLECTION.test(owner) && REFLECTION.test(java[at + 1]?.[1] ?? ""),
    );
    if (called && /^\w+(?:[([].*)?$/.test(own)) return "elsewhere";
    return test.error || called ? "unknown" : undefined;
  }
  // pytest tells of set-up by itself, but for unittest's classes.
  const python = [...detail.matchAll(PYTHON_FUNCTION)].map(([, defined, called]) => defined ?? called ?? "");
  if (python.length > 0 && /(?:^|\.)[A-Z]\w*$/.test(group)) return placeByFunctions(own, python);
  if (test.failure) return undefined;
  return /\b(?:set[ -]?up|tear[ -]?down|fixture|hook)\b/i.test(`${message} ${detail}`) ? "elsewhere" : "unknown";
}
