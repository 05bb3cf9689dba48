import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { installTarball } from "../hosts/support/packed.js";
import { AWKWARD, cli, put, scratch, snapshot } from "./support.js";

const PLUGIN = "skills/cs-scientist";

function setUp(t, name = "home") {
  const dir = scratch(t);
  const home = join(dir, name);
  fs.mkdirSync(home);
  return { dir, home, env: { HOME: home }, plugin: join(home, ".claude", PLUGIN) };
}

/** Each arranges a machine, and returns the folder in which the plugin must then appear. */
const LAYOUTS = {
  "an empty home": ({ home }) => join(home, ".claude"),
  "an empty skills folder": ({ home }) => {
    fs.mkdirSync(join(home, ".claude/skills"), { recursive: true });
    return join(home, ".claude");
  },
  "other tools' settings, agents and skills": ({ home }) => {
    put(join(home, ".claude/settings.json"), '\uFEFF{ "hooks": { "Stop": [] } }\r\n');
    put(join(home, ".claude/agents/cs-scientist.md"), "another tool's");
    put(join(home, ".claude/skills/other/SKILL.md"), "another tool's");
    return join(home, ".claude");
  },
  "symlinked config and skills folders": ({ dir, home }) => {
    for (const name of ["dotfiles", "skills"]) fs.mkdirSync(join(dir, name));
    fs.symlinkSync(join(dir, "dotfiles"), join(home, ".claude"));
    fs.symlinkSync("../skills", join(dir, "dotfiles/skills"));
    return dir;
  },
  "CLAUDE_CONFIG_DIR naming a folder yet to be made": ({ home, env }) => {
    env.CLAUDE_CONFIG_DIR = join(home, "not yet/claude/");
    return env.CLAUDE_CONFIG_DIR;
  },
};

for (const [name, arrange] of Object.entries(LAYOUTS)) {
  test(`install, install and uninstall leave every byte as it was, with ${name}`, (t) => {
    const machine = setUp(t, AWKWARD);
    const { dir, env } = machine;
    const configDir = arrange(machine);
    const before = snapshot(dir);

    assert.equal(cli(["install", "--claude"], env).code, 0);
    assert.ok(fs.existsSync(join(configDir, PLUGIN, ".claude-plugin/plugin.json")));
    const installed = snapshot(dir);
    for (const [path, entry] of Object.entries(before)) assert.equal(installed[path], entry);
    assert.match(cli(["install", "--claude"], env).stdout, /already installed/);
    assert.deepEqual(snapshot(dir), installed);

    assert.equal(cli(["uninstall", "--claude"], env).code, 0);
    assert.deepEqual(snapshot(dir), before);
  });
}

test("an edited file is named, a dry run only tells, and --force backs it up", (t) => {
  const { dir, env, plugin } = setUp(t);
  const agent = join(plugin, "agents/mastery-builder.md");
  assert.ok(cli(["install", "--claude", "--dry-run"], env).stdout.includes(`Would write ${agent}\n`));
  assert.deepEqual(Object.keys(snapshot(dir)), ["home"]);

  cli(["install", "--claude"], env);
  put(agent, "mine");
  const edited = snapshot(dir);
  assert.ok(cli(["install", "--yes"], env).stdout.includes(`Kept ${agent}: it was edited.`));
  assert.match(cli(["install", "--force", "--dry-run"], env).stdout, /Would back up/);
  assert.match(cli(["uninstall", "--dry-run"], env).stdout, /Would remove .*plugin\.json/);
  assert.deepEqual(snapshot(dir), edited);

  assert.ok(cli(["install", "--claude", "--force"], env).stdout.includes(`Backed up ${agent} as ${agent}.bak`));
  assert.match(cli(["uninstall", "--yes"], env).stdout, /What remains in .* is yours/);
  assert.equal(fs.readFileSync(`${agent}.bak`, "utf8"), "mine");
  assert.match(cli(["uninstall"], env).stdout, /Nothing to remove/);
});

const REFUSALS = {
  "no host": [
    ["install", "--yes"],
    () => {},
    1,
    /No host found.*Install Claude Code or opencode first, or add --claude/,
  ],
  "a host on PATH, no terminal and no flags": [
    ["install"],
    ({ dir, env }) => {
      put(join(dir, "bin/claude"), "");
      env.PATH = join(dir, "bin");
    },
    2,
    /Found Claude Code.*no terminal.*--claude.*--yes/,
  ],
  "an uninstall with no terminal and no flags": [
    ["uninstall"],
    ({ env }) => cli(["install", "--claude"], env),
    2,
    /no terminal.*--yes/,
  ],
  "a file in place of a folder": [
    ["install", "--claude"],
    ({ home }) => put(join(home, ".claude/skills"), "a file"),
    1,
    /A file stands where a folder is needed.*Move it away/,
  ],
  "a config folder that links to nothing": [
    ["install", "--claude"],
    ({ home }) => fs.symlinkSync("unmounted/claude", join(home, ".claude")),
    1,
    /\.claude is a link to a folder that does not exist/,
  ],
};

for (const [name, [args, arrange, exitCode, message]] of Object.entries(REFUSALS)) {
  test(`${name} gets one message with the next step, and changes nothing`, (t) => {
    const machine = setUp(t);
    arrange(machine);
    const before = snapshot(machine.dir);
    const { code, stderr } = cli(args, machine.env);
    assert.match(stderr, message);
    assert.equal(stderr.trim().split("\n").length, 1);
    assert.equal(code, exitCode);
    assert.deepEqual(snapshot(machine.dir), before);
  });
}

test("a read-only folder is refused before anything is changed", (t) => {
  const { dir, home, env, plugin } = setUp(t);
  // Root may write anywhere, so root runs this as nobody, from a copy that nobody can read.
  const user = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};
  const options = { ...user, entry: installTarball(join(dir, "npm")).bin };
  fs.chmodSync(dir, 0o755);
  fs.chmodSync(home, 0o777);
  assert.equal(cli(["install", "--claude"], env, options).code, 0);
  fs.rmSync(join(plugin, "dist/cli.cjs"));
  fs.rmSync(join(plugin, "hooks/hooks.json"));
  fs.chmodSync(join(plugin, "hooks"), 0o555);
  const before = snapshot(home);

  const { code, stderr } = cli(["install", "--claude"], env, options);
  assert.match(stderr, /hooks is read-only.*Make it writable, or set CLAUDE_CONFIG_DIR/);
  assert.equal(code, 1);
  assert.deepEqual(snapshot(home), before);
});
