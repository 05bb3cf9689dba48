import { XMLParser, XMLValidator } from "fast-xml-parser";
import { INCOMPLETE, outsideTests, type Paths, type Report, SCRIPT_FILE, SEPARATOR, testCase } from "./report.ts";

type Element = { [child in "testsuites" | "testsuite" | "testcase" | "failure" | "error" | "skipped"]?: Element[] } & {
  [text in "@name" | "@classname" | "@file" | "@message" | "@status" | "#text"]?: string;
};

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
    const detail = decode(fault?.["#text"]);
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
    const status = test.skipped || test["@status"] === "notrun" ? "skipped" : fault ? "failed" : "passed";
    if (isFile(group)) {
      report.tests.push(testCase(paths.relative(group), own, status));
      continue;
    }
    // node:test gives every test the class "test", and nests its suites instead.
    const name = [...(group && group !== "test" ? [group] : suites), own].join(SEPARATOR);
    report.tests.push(testCase(null, name, status, test["@file"] ? paths.relative(decode(test["@file"])) : null));
  }
}
