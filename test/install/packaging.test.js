// The routes that start from source fetch the build tools, so they use the npm settings and cache of whoever runs them.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { installTarball, tarball } from "../hosts/support/packed.js";
import { cli, put, ROOT, scratch } from "./support.js";

const { version } = JSON.parse(fs.readFileSync(join(ROOT, "package.json"), "utf8"));
const output = (command, args, options) => execFileSync(command, args, { encoding: "utf8", stdio: "pipe", ...options });
const npmSetting = (name) => output("npm", ["config", "get", name]).trim();
const NPM_ENV = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(npm_|XDG_|CLAUDE_)/.test(name))),
  npm_config_registry: npmSetting("registry"),
  npm_config_userconfig: npmSetting("userconfig"),
  npm_config_cache: npmSetting("cache"),
  npm_config_prefer_offline: "true",
  npm_config_audit: "false",
  npm_config_update_notifier: "false",
};

function setUp(t) {
  const dir = join(scratch(t), "José's files");
  const [home, project, prefix] = ["home", "project", "prefix"].map((name) => join(dir, name));
  fs.mkdirSync(home, { recursive: true });
  put(join(project, "package.json"), "{}");
  const env = { ...NPM_ENV, HOME: home };
  return { dir, home, project, prefix, env, npm: (args, cwd = project) => output("npm", args, { cwd, env }) };
}

/** The working tree as a clone would have it: no build, no node_modules. */
function freshClone(dir) {
  const clone = join(dir, "clone");
  const skipped = /^(\.git|\.build|dist|types|node_modules|test|input|output)$/;
  for (const name of fs.readdirSync(ROOT).filter((entry) => !skipped.test(entry))) {
    fs.cpSync(join(ROOT, name), join(clone, name), { recursive: true });
  }
  addAddresses(join(clone, "package-lock.json"));
  return clone;
}

/** With an address npm takes a locked package straight from its cache. Without, it first parses every release's record. */
function addAddresses(lockFile) {
  const lock = JSON.parse(fs.readFileSync(lockFile, "utf8"));
  const registry = NPM_ENV.npm_config_registry.replace(/\/$/, "");
  for (const [folder, entry] of Object.entries(lock.packages).filter(([folder]) => folder)) {
    const name = entry.name ?? folder.split("node_modules/").at(-1);
    entry.resolved ??= `${registry}/${name}/-/${name.split("/").at(-1)}-${entry.version}.tgz`;
  }
  fs.writeFileSync(lockFile, JSON.stringify(lock));
}

function gitUrl(t) {
  const cwd = freshClone(scratch(t));
  const env = { PATH: process.env.PATH, HOME: cwd };
  const identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"];
  for (const args of [["init"], ["add", "."], [...identity, "commit", "-m", "Release"]])
    output("git", args, { cwd, env });
  return `git+${pathToFileURL(cwd)}`;
}

/** npm left HOME alone; the command installs; and the host's copy works, and removes itself, with the package gone. */
function assertWorks(bin, packageDir, { home, project }) {
  const options = { cwd: project, env: { HOME: home, PATH: process.env.PATH } };
  assert.deepEqual(fs.readdirSync(home), []);
  output(bin, ["install", "--claude", "--opencode"], options);
  fs.rmSync(packageDir, { recursive: true });

  const copy = join(home, ".claude/skills/cs-scientist/bin/cs-scientist");
  assert.equal(output(copy, ["--version"], options).trim(), version);
  const working = { ...options, env: { ...options.env, XDG_STATE_HOME: join(project, "../state") } };
  output(copy, ["start", "learn", "Why does a cache need eviction?"], working);
  assert.match(
    JSON.parse(output(copy, ["next", "--json"], working)).actions[0].post,
    /^cs-scientist (submit|answer) a\d/,
  );
  assert.match(spawnSync(copy, ["install", "--claude"], options).stderr.toString(), /host's own copy/);
  output(join(home, ".config/opencode/cs-scientist/bin/cs-scientist"), ["uninstall", "--yes"], options);
  assert.deepEqual(fs.readdirSync(home), []);
}

for (const [name, spec] of Object.entries({ "the tarball": tarball, "a git URL": gitUrl })) {
  test(`${name} installs globally`, (t) => {
    const machine = setUp(t);
    const { prefix, npm } = machine;
    npm(["install", "--global", "--prefix", prefix, spec(t)]);
    assertWorks(join(prefix, "bin/cs-scientist"), join(prefix, "lib/node_modules/cs-scientist"), machine);
  });

  test(`${name} installs as a dependency, and brings no other`, (t) => {
    const machine = setUp(t);
    const modules = join(machine.project, "node_modules");
    machine.npm(["install", spec(t)]);
    assert.deepEqual(
      fs.readdirSync(modules).filter((entry) => !entry.startsWith(".")),
      ["cs-scientist"],
    );
    assertWorks(join(modules, ".bin/cs-scientist"), join(modules, "cs-scientist"), machine);
  });
}

const MEMO = `import { containsQuote } from "cs-scientist/evidence";
import { agent, defineMode, document, gate, z } from "cs-scientist/mode";

export default defineMode({
  api: 1,
  description: "Write a memo",
  steps: {
    draft: agent({
      prompt: "draft.md",
      result: z.object({ text: z.string() }),
      check: ({ text }) => (containsQuote(text, "to be decided") ? ["Finish the memo."] : []),
      next: "critic",
    }),
    critic: gate({ judges: "draft", criteria: ["It states a decision."], next: "done" }),
    done: document({ template: "memo.md", path: "memo.md" }),
  },
});
`;

test("an installed copy's declarations accept a mode, and refuse a misspelt route or field", (t) => {
  const { project, npm } = setUp(t);
  npm(["install", tarball()]);
  const files = {
    "good.mts": MEMO,
    "route.mts": MEMO.replace('next: "critic"', 'next: "critique"'),
    "field.mts": MEMO.replace("({ text })", "({ test: text })"),
  };
  for (const [name, text] of Object.entries(files)) put(join(project, name), text);
  const args = [join(ROOT, "node_modules/typescript/bin/tsc"), "--strict", "--noEmit", "--module", "nodenext"];
  const { stdout } = spawnSync(process.execPath, [...args, ...Object.keys(files)], { cwd: project, encoding: "utf8" });
  const faulty = new Set(stdout.match(/^\S+(?=\(\d+,\d+\): error)/gm));
  assert.deepEqual(faulty, new Set(["field.mts", "route.mts"]), stdout);
  assert.match(stdout, /critique/);
});

test("an installed copy's two entry points can be imported and required", (t) => {
  const { project, npm } = setUp(t);
  npm(["install", tarball()]);
  put(join(project, "memo.mjs"), MEMO);
  const script = `import("./memo.mjs").then(({ default: { steps } }) => {
    const { z } = require("cs-scientist/mode");
    console.log(steps.draft.check({ text: "It is to  be decided." })[0], z.number().safeParse("1").error.issues[0].message);
  });`;
  const printed = output(process.execPath, ["-e", script], { cwd: project });
  assert.equal(printed, "Finish the memo. Invalid input: expected number, received string\n");
});

test("the package holds no source and no tests", () => {
  const paths = output("tar", ["-tzf", tarball()]).split("\n");
  assert.deepEqual(
    paths.filter((path) => /^package\/(?:src|test|scripts)\/|(?<!\.d)\.ts$|\.test\.js$/.test(path)),
    [],
  );
  assert.ok(paths.includes("package/dist/mode.cjs"));
});

test("`npm i -g .` builds a fresh clone and links it", (t) => {
  const machine = setUp(t);
  const clone = freshClone(machine.dir);
  machine.npm(["install", "--global", "--prefix", machine.prefix, "."], clone);
  assertWorks(join(machine.prefix, "bin/cs-scientist"), clone, machine);
});

test("`node bin/install.js` fetches the build tools of a fresh clone, and replaces a stale build", (t) => {
  const { dir, env } = setUp(t);
  const clone = freshClone(dir);
  put(join(clone, "dist/cli.cjs"), 'exports.main = () => console.log("an earlier commit");');
  assert.match(cli(["--claude"], env, { entry: join(clone, "bin/install.js") }).stdout, /^Claude Code: installed/);
});

test("the package's own bin/install.js needs no build, and refuses a Node that is too old", (t) => {
  const { dir, home, prefix } = setUp(t);
  const entry = join(installTarball(prefix).packageDir, "bin/install.js");
  put(join(dir, "old.cjs"), 'Object.defineProperty(process.versions, "node", { value: "20.18.1" });');
  const old = cli(["--claude"], { HOME: home, NODE_OPTIONS: "--require ./old.cjs" }, { entry, cwd: dir });
  assert.match(old.stderr, /needs Node 20\.19 or later, and this is 20\.18\.1/);
  assert.deepEqual(fs.readdirSync(home), []);
  assert.match(cli(["--claude"], { HOME: home }, { entry }).stdout, /^Claude Code: installed/);
});
