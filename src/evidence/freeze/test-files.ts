import { posix } from "node:path";
import { nameOf } from "../project/paths.ts";

const NAME =
  /[._-](?:test|spec)(?:-d)?\.(?:[cm]?[jt]sx?|py|go|rb|exs)$|^test_.+\.py$|^tests?\.(?:py|rs|[cm]?[jt]s)$|Tests?\.(?:java|kt|cs|php)$/;
const FOLDER =
  /(?:^|\/)(?:tests?|spec|e2e|testdata|test[_-]?(?:utils|helpers)|__(?:tests|mocks|snapshots|fixtures)__)\//;
// node:test runs such a file, but source about tests is often named so too.
const LIKELY = /(?:^|\/)test[_-][^/]+\.[cm]?[jt]s$|\.snap$/;
const SCRATCH = /\/\.?(?:tmp|temp)\/|(?:^|\/)(?:README[^/]*|\.gitignore|\.gitkeep)$/;

export function isNamedAsTest(path: string): boolean {
  return NAME.test(nameOf(path));
}

/** Tests, and the helpers, fixtures and snapshots kept with them. */
export function isTestMaterial(path: string): boolean {
  return isNamedAsTest(path) || LIKELY.test(path) || (FOLDER.test(path) && !SCRATCH.test(path));
}

/** Runners look for settings from a test's folder upwards, so those of a new, separate package steer no known test. */
export function governs(path: string, tests: string[]): boolean {
  const folder = posix.dirname(path.replace(/(^|\/)(?:\.cargo|\.config|__mocks__)\/.*$/, "$1file"));
  return folder === "." || tests.some((test) => test.startsWith(`${folder}/`));
}
