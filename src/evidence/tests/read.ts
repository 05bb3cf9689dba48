import { readdirSync, statSync } from "node:fs";
import { relative, resolve } from "node:path";
import { orNull } from "../../protocol/or-null.ts";
import { readUpTo } from "../read-up-to.ts";
import { readCargo } from "./cargo.ts";
import { readGo } from "./go.ts";
import { readJest } from "./jest.ts";
import { readMocha } from "./mocha.ts";
import { type Format, hasTrouble, type Paths, type Report } from "./report.ts";
import { readRspec } from "./rspec.ts";
import type { List } from "./steps.ts";
import { readUnittest } from "./unittest.ts";

export interface Found extends Report {
  format: Format;
}

const LARGEST_SOURCE = 2 ** 21;
const JEST = /\{"num(?:Failed|Total)TestSuites":[^\n]*/g;
const RSPEC = /\{"version":"\d[\w.]*","(?:messages|seed|examples)":[^\n]*/g;
/** What a test prints with no line end may come before Mocha's. */
const JUNIT =
  /(?:^(?:<\?xml[^<>]*>\s*)?|(?=<testsuite name="Mocha Tests" tests="\d))<(testsuites?)[\s>][\s\S]*?(?:<\/\1>|$(?![\s\S]))/gm;
const CARGO = /^running \d+ tests?$|^error: could not compile `/m;
const GO = /^\{.*"Action":"[a-z-]+"/m;

/** Every report in a command's output. */
export async function readOutput(text: string, paths: Paths): Promise<Found[]> {
  const found: Found[] = [];
  if (/^TAP version \d+$/m.test(text) || (/^1\.\.\d+/m.test(text) && /^(?:not )?ok\b/m.test(text))) {
    for (const report of (await import("./tap.ts")).readTapDocuments(text, paths))
      found.push({ format: "tap", ...report });
  }
  if (GO.test(text)) found.push({ format: "go", ...readGo(text) });
  if (CARGO.test(text)) found.push({ format: "cargo", ...readCargo(text) });
  for (const [json] of text.matchAll(JEST)) found.push({ format: "jest", ...readJest(json, paths) });
  for (const [json] of text.matchAll(RSPEC))
    if (json.includes('"summary_line":')) found.push({ format: "rspec", ...readRspec(json, paths) });
  const texts = [
    ...readUnittest(text).map((report) => ({ ...report, format: "unittest" as const })),
    ...readMocha(text).map((report) => ({ ...report, format: "mocha" as const })),
  ];
  // A run that lists only its failures is no report by itself, but beside one its failures count.
  if (found.length > 0 || texts.some(({ listed }) => listed))
    found.push(...texts.filter((one) => one.listed || hasTrouble(one)));
  const [alone, hasFailed] = [found.length === 0, found.some(hasTrouble)];
  for (const [xml] of text.matchAll(JUNIT)) {
    // Mocha has one reporter at a time, so another report is another package's.
    if (alone || xml.startsWith('<testsuite name="Mocha Tests"')) found.push(...(await readReportFile(xml, paths)));
    // Beside another report it tells of the same tests again, unless it knows of a failure that the other does not.
    else if (!hasFailed && /<(?:failure|error)\b/.test(xml))
      found.push(...(await readReportFile(xml, paths)).filter(hasTrouble));
  }
  return found;
}

/** The output without the reports in it that are not meant for reading. */
export function withoutDataReports(text: string): string {
  return text.replace(JEST, "").replace(RSPEC, "").replace(JUNIT, "");
}

/** Nothing, unless the file is a test report. */
export async function readReportFile(text: string, paths: Paths, path = ""): Promise<Found[]> {
  if (/^\s*\{\s*"num(?:Failed|Total)TestSuites"/.test(text)) return [{ format: "jest", ...readJest(text, paths) }];
  if (text.search(RSPEC) === 0 && text.includes('"summary_line":'))
    return [{ format: "rspec", ...readRspec(text, paths) }];
  const root = /<([A-Za-z][\w:.-]*)/.exec(text)?.[1] ?? "";
  if (root === "TestRun") return [{ format: "trx", ...(await import("./trx.ts")).readTrx(text.trim()) }];
  if (!/^testsuites?$/.test(root)) return [];
  return [{ format: "junit", ...(await import("./junit.ts")).readJunit(text.trim(), paths, path) }];
}

/** `roots` are spellings of one folder: runners report real paths, and the project may be reached through a link. */
export function pathsIn(...roots: [string, ...string[]]): Required<Paths> & { list: List } {
  return {
    relative(path) {
      const inside = roots.map((root) => relative(root, resolve(root, path))).find((one) => !one.startsWith(".."));
      return (inside ?? path).replaceAll("\\", "/");
    },
    isFile(path) {
      // A runner started in a subfolder names its files from there.
      if (/^\S*[._-](?:test|spec)\.\w+$/.test(path)) return true;
      return orNull(() => statSync(resolve(roots[0], path)).isFile()) ?? false;
    },
    list: (folder) => orNull(() => readdirSync(resolve(roots[0], folder)).sort()) ?? [],
    read(path) {
      const bytes = orNull(() => readUpTo(resolve(roots[0], path), LARGEST_SOURCE));
      return bytes && bytes.length <= LARGEST_SOURCE ? bytes.toString() : null;
    },
  };
}
