import { nameOf } from "./paths.ts";

const WHOLE = [
  /^(?:vitest|jest|ava|playwright|cypress|karma)(?:[.-][\w-]+)*\.(?:config|conf|workspace|projects|setup)(?:\.[\w-]+)+$/,
  /^(?:\.mocharc(?:\.\w+)?|mocha\.opts|\.taprc|\.c8rc(?:\.json)?|\.nycrc(?:\.\w+)?|node\.config\.json|setupTests\.\w+)$/,
  /^(?:\.?pytest\.(?:ini|toml)|conftest\.py|noxfile\.py|(?:site|user)customize\.py|\.coveragerc)$/,
  /^(?:nextest\.toml|\.rspec|phpunit\.xml(?:\.dist)?)$/,
];
const MANIFEST =
  /^(?:package\.json|pyproject\.toml|setup\.cfg|tox\.ini|Cargo\.toml|\.npmrc|vite\.config\.\w+|(?:GNUm|M|m)akefile|.+\.mk)$/;

/** A file that is there only to steer a test runner. */
function isRunnerConfig(path: string): boolean {
  const name = nameOf(path);
  return WHOLE.some((pattern) => pattern.test(name));
}

/** A file that holds test settings among others. */
export function isManifest(path: string): boolean {
  return MANIFEST.test(nameOf(path)) || /(?:^|\/)\.cargo\/config(?:\.toml)?$/.test(path);
}

export function steersTests(path: string): boolean {
  return isRunnerConfig(path) || isManifest(path);
}
