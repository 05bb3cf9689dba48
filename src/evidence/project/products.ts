import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { nameOf } from "./paths.ts";

const FOLDER =
  /^(?:node_modules|__pycache__|htmlcov|test-results|playwright-report|.+\.egg-info|\.(?:hg|svn|venv|tox|nox|\w+_cache|hypothesis|nyc_output|tap|cache|gradle|next|nuxt|svelte-kit|turbo|vite|vitest|yarn|pnpm-store))$/;
const FILE =
  /^(?:.+\.(?:py[co]|log|tsbuildinfo|prof(?:raw|data)|sw[op]|snap\.new|pending-snap)|\.coverage(?:\..+)?|\.eslintcache|\.DS_Store|Thumbs\.db|lcov\.info|cover(?:age)?\.(?:out|xml|json)|TEST-.+\.xml|(?:junit[\w.-]*|(?:test[_-]?)?(?:report|results?))\.(?:xml|tap))$/;
// These are also good names for source folders, so they count only where a build would put them.
const BUILT_BESIDE = new Map([
  ["target", ["Cargo.toml", "pom.xml"]],
  ["coverage", ["package.json", "Gemfile"]],
  ["dist", ["package.json", "pyproject.toml", "setup.py"]],
  ["build", ["build.gradle", "build.gradle.kts", "CMakeLists.txt", "pyproject.toml", "setup.py"]],
]);
const MARKERS = ["CACHEDIR.TAG", "pyvenv.cfg", "lcov.info", "coverage-final.json"];

export function isProductFile(path: string): boolean {
  return FILE.test(nameOf(path)) && !/(?:^|\/)(?:_*fixtures_*|testdata)\//.test(path);
}

export function isProductFolder(root: string, path: string): boolean {
  const name = nameOf(path);
  if (FOLDER.test(name) || path === "coverage" || path === "target") return true;
  const manifests = BUILT_BESIDE.get(name) ?? [];
  return (
    manifests.some((manifest) => existsSync(join(root, dirname(path), manifest))) ||
    MARKERS.some((marker) => existsSync(join(root, path, marker)))
  );
}
