// Installs the build tools if they are missing, then builds. Uses Node's own modules only: it runs on a fresh clone.
import { existsSync, lstatSync, mkdirSync, readFileSync, realpathSync, unlinkSync } from "node:fs";
import { basename, join } from "node:path";
import { npm, root, run } from "./run.js";

const readJson = (path) => JSON.parse(readFileSync(join(root, path), "utf8"));
const { name, devDependencies } = readJson("package.json");

/** A `git pull` can add a library or move its version, so it is not enough that node_modules/ exists. */
function toolsAreCurrent() {
  const { packages } = readJson("package-lock.json");
  return Object.keys(devDependencies).every((tool) => {
    const folder = `node_modules/${tool}`;
    return existsSync(join(root, folder)) && readJson(`${folder}/package.json`).version === packages[folder]?.version;
  });
}

/**
 * For `npm i -g GIT_URL`, npm prepares a temporary clone by installing it with the global flag still set. That links
 * the global folder to the clone, so the package is then unpacked through the link and deleted with the clone.
 * `npm i -g .` makes the same link on purpose, and must keep it.
 */
function undoLinkToTemporaryClone() {
  const { _PACOTE_NO_PREPARE_: preparingGitUrl, npm_config_global_prefix: prefix } = process.env;
  if (!preparingGitUrl || !prefix || !basename(root).startsWith("git-clone")) return;
  const link = join(prefix, process.platform === "win32" ? "" : "lib", "node_modules", name);
  if (!existsSync(link) || !lstatSync(link).isSymbolicLink() || realpathSync(link) !== realpathSync(root)) return;
  unlinkSync(link);
  mkdirSync(link);
}

if (!toolsAreCurrent()) {
  // The flags of the npm command that started this script arrive in the environment, so each is overruled.
  const local = ["--global=false", "--location=project", "--include=dev", "--dry-run=false"];
  npm(["ci", ...local, "--ignore-scripts", "--no-audit", "--no-fund"]);
}
run(process.execPath, ["scripts/build.js"]);
undoLinkToTemporaryClone();
