// The package as a user gets it: packed by npm, and installed from the tarball.
//
//   const { bin, pluginDir } = installPacked(world);   // `npm i -g`, then `cs-scientist install --claude`
//   const { opencodeDir } = installPacked(world, { hosts: ["opencode"] });
//
// `world` is anything with a throwaway `home` and, optionally, the `env` to install under. The package goes beside
// that home, into a folder that is not on PATH: inside a host, `cs-scientist` is then the plugin's own copy.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("../../..", import.meta.url));
const store = join(root, ".build/packed");

/** The path of the tarball of the present build. It is packed once, and again only when its content changes. */
export function tarball() {
  const { files } = JSON.parse(fs.readFileSync(join(root, "package.json"), "utf8"));
  // npm itself picks what a pattern names from its folder.
  const folders = files.map((entry) => entry.split("/*")[0]);
  const entries = ["package.json", "README.md", "LICENSE", ...folders].filter((entry) =>
    fs.existsSync(join(root, entry)),
  );
  const path = join(store, `${contentHash(entries)}.tgz`);
  if (fs.existsSync(path)) return path;

  fs.mkdirSync(store, { recursive: true });
  const stage = fs.mkdtempSync(join(store, "stage-"));
  try {
    for (const entry of entries) fs.cpSync(join(root, entry), join(stage, entry), { recursive: true });
    // npm runs `prepare` on packing, and a rebuild would pull dist/ from under the test files running beside this one.
    fs.mkdirSync(join(stage, "scripts"));
    for (const script of ["prepare.js", "types.js"]) fs.writeFileSync(join(stage, "scripts", script), "");
    const [{ filename }] = JSON.parse(npm(["pack", "--json"], stage));
    fs.renameSync(join(stage, filename), path);
  } finally {
    fs.rmSync(stage, { recursive: true, force: true });
  }
  return path;
}

/** What `npm i -g` of the tarball leaves, and nothing else. npm runs once a build, and each caller gets a copy. */
export function installTarball(prefix) {
  fs.cpSync(installedOnce(tarball()), prefix, { recursive: true, verbatimSymlinks: true });
  const binDir = join(prefix, "bin");
  return { binDir, bin: join(binDir, "cs-scientist"), packageDir: join(prefix, "lib/node_modules/cs-scientist") };
}

export function installPacked({ home, env, prefix = `${home}-npm` }, { hosts = ["claude"] } = {}) {
  const installed = installTarball(prefix);
  execFileSync(process.execPath, [installed.bin, "install", ...hosts.map((host) => `--${host}`)], {
    cwd: dirname(prefix),
    env: { ...env, HOME: home },
    stdio: "pipe",
  });
  return {
    ...installed,
    pluginDir: join(env?.CLAUDE_CONFIG_DIR ?? join(home, ".claude"), "skills/cs-scientist"),
    opencodeDir: join(env?.XDG_CONFIG_HOME ?? join(home, ".config"), "opencode"),
  };
}

function installedOnce(packed) {
  const path = packed.replace(/\.tgz$/, "");
  if (fs.existsSync(path)) return path;
  const stage = fs.mkdtempSync(join(store, "stage-"));
  try {
    npm(["install", "--global", "--prefix", join(stage, "prefix"), packed], stage);
    fs.renameSync(join(stage, "prefix"), path);
  } catch (error) {
    // Another test file may have got there first.
    if (!fs.existsSync(path)) throw error;
  } finally {
    fs.rmSync(stage, { recursive: true, force: true });
  }
  return path;
}

/** The tarball has no dependencies, so npm needs neither a registry nor the settings of whoever runs the tests. */
function npm(args, folder) {
  const env = { PATH: process.env.PATH, HOME: join(folder, ".npm-home") };
  const quiet = ["--offline", "--no-audit", "--no-fund", "--no-update-notifier"];
  return execFileSync("npm", [...args, ...quiet], { cwd: folder, env, encoding: "utf8", stdio: "pipe" });
}

function contentHash(entries) {
  const hash = createHash("sha256");
  const add = (path) => {
    const full = join(root, path);
    if (fs.statSync(full).isDirectory()) for (const name of fs.readdirSync(full).sort()) add(`${path}/${name}`);
    else hash.update(`\0${path}\0`).update(fs.readFileSync(full));
  };
  for (const entry of entries) add(entry);
  return hash.digest("hex").slice(0, 16);
}
