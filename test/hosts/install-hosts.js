// Installs the pinned hosts into test/hosts/node_modules, unless they are there already.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { npm } from "../../scripts/run.js";
import { HOSTS, hostsDir, RIPGREP } from "./support/binaries.js";

const manifest = (folder) => JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
const pinned = manifest(hostsDir).optionalDependencies;
const missing = () =>
  [...Object.values(HOSTS), RIPGREP].filter(
    ({ name, folder, binary }) => !existsSync(binary) || manifest(folder).version !== pinned[name],
  );

if (missing().length > 0) {
  console.error("Installing Claude Code, opencode 1 and opencode 2 for the tests (about 800 MB, once).");
  // No lock file: the versions are exact, and `npm ci` fails if any other platform's package cannot be found.
  npm(
    [
      "install",
      "--no-package-lock",
      "--global=false",
      "--include=optional",
      "--ignore-scripts",
      "--no-audit",
      "--no-fund",
    ],
    { cwd: hostsDir },
  );
}
// npm skips an optional package that it cannot fetch, and still exits 0.
for (const { name } of missing()) {
  console.error(`${name} could not be installed. Check the network, and that test/hosts/package.json lists it.`);
  process.exitCode = 1;
}
