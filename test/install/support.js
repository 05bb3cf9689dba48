import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const AWKWARD = `Zoë O'Neil "$HOME" \`x\` 100%`;

export function scratch(t) {
  const dir = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "cs-install-")));
  t.after(() => fs.rmSync(dir, { recursive: true, force: true }));
  return dir;
}

export function put(path, content) {
  fs.mkdirSync(dirname(path), { recursive: true });
  fs.writeFileSync(path, content);
}

/** Every entry below a folder, with its mode and its bytes or link target. */
export function snapshot(dir, prefix = "") {
  const entries = {};
  for (const name of fs.readdirSync(dir).sort()) {
    const [path, key] = [join(dir, name), prefix + name];
    const stats = fs.lstatSync(path);
    const mode = stats.mode.toString(8);
    if (stats.isSymbolicLink()) entries[key] = `link ${fs.readlinkSync(path)}`;
    else if (stats.isFile()) entries[key] = `file ${mode} ${fs.readFileSync(path, "latin1")}`;
    else Object.assign(entries, { [key]: `folder ${mode}` }, snapshot(path, `${key}/`));
  }
  return entries;
}

/** Runs the built command line with no terminal, in an environment that holds only what is given. */
export function cli(args, env, { entry = join(ROOT, "bin/cs-scientist.js"), ...options } = {}) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [entry, ...args], {
    cwd: tmpdir(),
    env,
    encoding: "utf8",
    ...options,
  });
  return { code: status, stdout, stderr };
}
