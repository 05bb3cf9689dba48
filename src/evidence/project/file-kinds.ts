// What a project's file is, by its path: a test, a runner's setting, a build's product, a lockfile, source code.
import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { nameOf } from "./paths.ts";

const TEST_NAME =
  /[._-](?:test|spec)(?:-d)?\.(?:[cm]?[jt]sx?|py|go|rb|exs)$|^test_.+\.py$|^tests?\.(?:py|rs|[cm]?[jt]s)$|Tests?\.(?:java|kt|cs|php)$/;
const TEST_FOLDER =
  /(?:^|\/)(?:tests?|spec|e2e|testdata|test[_-]?(?:utils|helpers)|__(?:tests|mocks|snapshots|fixtures)__)\//;
// node:test runs such a file, but source about tests is often named so too.
const LIKELY_TEST = /(?:^|\/)test[_-][^/]+\.[cm]?[jt]s$|\.snap$/;
const SCRATCH = /\/\.?(?:tmp|temp)\/|(?:^|\/)(?:README[^/]*|\.gitignore|\.gitkeep)$/;

export function isNamedAsTest(path: string): boolean {
  return TEST_NAME.test(nameOf(path));
}

/** Tests, and the helpers, fixtures and snapshots kept with them. */
export function isTestMaterial(path: string): boolean {
  return isNamedAsTest(path) || LIKELY_TEST.test(path) || (TEST_FOLDER.test(path) && !SCRATCH.test(path));
}

export function isInTestFolder(path: string): boolean {
  return TEST_FOLDER.test(path);
}

/** A test, a snapshot or a runner's setting is part of the work, also when a run has written it. */
export function mayBeGenerated(path: string): boolean {
  return !isNamedAsTest(path) && !steersTests(path) && !/\.snap$|(?:^|\/)__snapshots__\//.test(path);
}

/** Runners look for settings from a test's folder upwards, so those of a new, separate package steer no known test. */
export function governs(path: string, tests: string[]): boolean {
  const folder = posix.dirname(path.replace(/(^|\/)(?:\.cargo|\.config|__mocks__)\/.*$/, "$1file"));
  return folder === "." || tests.some((test) => test.startsWith(`${folder}/`));
}

/** Files that are there only to steer a test runner. */
const RUNNER_CONFIGS = [
  /^(?:vitest|jest|ava|playwright|cypress|karma)(?:[.-][\w-]+)*\.(?:config|conf|workspace|projects|setup)(?:\.[\w-]+)+$/,
  /^(?:\.mocharc(?:\.\w+)?|mocha\.opts|\.taprc|\.c8rc(?:\.json)?|\.nycrc(?:\.\w+)?|node\.config\.json|setupTests\.\w+)$/,
  /^(?:\.?pytest\.(?:ini|toml)|conftest\.py|noxfile\.py|(?:site|user)customize\.py|\.coveragerc)$/,
  /^(?:nextest\.toml|\.rspec|phpunit\.xml(?:\.dist)?)$/,
];
const MANIFEST =
  /^(?:package\.json|pyproject\.toml|setup\.cfg|tox\.ini|Cargo\.toml|\.npmrc|vite\.config\.\w+|(?:GNUm|M|m)akefile|.+\.mk)$/;

/** A file that holds test settings among others. */
export function isManifest(path: string): boolean {
  return MANIFEST.test(nameOf(path)) || /(?:^|\/)\.cargo\/config(?:\.toml)?$/.test(path);
}

export function steersTests(path: string): boolean {
  return RUNNER_CONFIGS.some((pattern) => pattern.test(nameOf(path))) || isManifest(path);
}

const PRODUCT_FOLDER =
  /^(?:node_modules|__pycache__|htmlcov|test-results|TestResults|playwright-report|.+\.egg-info|\.(?:hg|svn|venv|tox|nox|\w+_cache|hypothesis|phpunit\.cache|nyc_output|tap|cache|gradle|next|nuxt|svelte-kit|turbo|vite|vitest|yarn|pnpm-store))$/;
const PRODUCT_FILE =
  /^(?:.+\.(?:py[co]|log|tsbuildinfo|prof(?:raw|data)|sw[op]|snap\.new|pending-snap)|\.coverage(?:\..+)?|\.eslintcache|\.phpunit\.result\.cache|\.DS_Store|Thumbs\.db|lcov\.info|cover(?:age)?\.(?:out|xml|json)|TEST-.+\.xml|(?:junit[\w.-]*|(?:test[_-]?)?(?:report|results?))\.(?:xml|tap))$/;
// These are also good names for source folders, so they count only where a build would put them.
const BUILT_BESIDE = new Map([
  ["target", ["Cargo.toml", "pom.xml"]],
  ["coverage", ["package.json", "Gemfile"]],
  ["dist", ["package.json", "pyproject.toml", "setup.py"]],
  ["build", ["build.gradle", "build.gradle.kts", "CMakeLists.txt", "pyproject.toml", "setup.py"]],
]);
const MARKERS = [
  "CACHEDIR.TAG",
  "pyvenv.cfg",
  "CMakeCache.txt",
  "project.assets.json",
  "lcov.info",
  "coverage-final.json",
];

export function isProductFile(path: string): boolean {
  return PRODUCT_FILE.test(nameOf(path)) && !/(?:^|\/)(?:_*fixtures_*|testdata)\//.test(path);
}

export function isProductFolder(root: string, path: string): boolean {
  const name = nameOf(path);
  if (PRODUCT_FOLDER.test(name) || path === "coverage" || path === "target") return true;
  if (name === "bin" && existsSync(join(root, posix.dirname(path), "obj/project.assets.json"))) return true;
  const manifests = BUILT_BESIDE.get(name) ?? [];
  return (
    manifests.some((manifest) => existsSync(join(root, posix.dirname(path), manifest))) ||
    MARKERS.some((marker) => existsSync(join(root, path, marker)))
  );
}

const LOCKFILE =
  /(?:^|\/)(?:package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|go\.sum|(?:yarn|bun|deno|Cargo|poetry|uv|pdm|Pipfile|Gemfile|composer|mix|flake|pubspec|Podfile)\.lock)$/;

export function isLockfile(path: string): boolean {
  return LOCKFILE.test(path);
}

export function isSourceCode(path: string): boolean {
  return /\.(?:[cm]?[jt]sx?|py|rb|go|rs|sh|php|java|kt|cs|[ch]|[ch]pp)$/.test(path);
}
