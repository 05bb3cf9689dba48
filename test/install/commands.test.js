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

const BOTH = ["--claude", "--opencode"];
const usual = (home) => [join(home, ".claude"), join(home, ".config/opencode")];

/** Each arranges a machine, and returns the folders in which the two installs must then appear. */
const LAYOUTS = {
  "an empty home": ({ home }) => usual(home),
  "empty folders of the hosts' own": ({ home }) => {
    for (const path of [".claude/skills", ".config/opencode/agents", ".config/opencode/plugins"]) {
      fs.mkdirSync(join(home, path), { recursive: true });
    }
    return usual(home);
  },
  "other tools' settings, hooks, plugins, agents and skills": ({ home }) => {
    put(join(home, ".claude/settings.json"), '\uFEFF{ "hooks": { "Stop": [] } }\r\n');
    put(join(home, ".config/opencode/opencode.jsonc"), '{\r\n  // Mine\r\n  "plugin": ["other", /* too */],\r\n}');
    for (const path of [
      ".claude/agents/cs-scientist.md",
      ".claude/skills/other/SKILL.md",
      ".config/opencode/agents/other.md",
      ".config/opencode/plugins/other.js",
    ]) {
      put(join(home, path), "another tool's");
    }
    return usual(home);
  },
  "symlinked config folders and folders within": ({ dir, home }) => {
    for (const name of ["dotfiles/opencode", "skills", "plugins"]) fs.mkdirSync(join(dir, name), { recursive: true });
    for (const name of [".claude", ".config"]) fs.symlinkSync(join(dir, "dotfiles"), join(home, name));
    fs.symlinkSync("../skills", join(dir, "dotfiles/skills"));
    fs.symlinkSync("../../plugins", join(dir, "dotfiles/opencode/plugins"));
    return [dir, dir];
  },
  "CLAUDE_CONFIG_DIR and XDG_CONFIG_HOME naming folders yet to be made": ({ home, env }) => {
    env.CLAUDE_CONFIG_DIR = join(home, "not yet/claude/");
    env.XDG_CONFIG_HOME = join(home, "not yet/xdg/");
    return [env.CLAUDE_CONFIG_DIR, join(env.XDG_CONFIG_HOME, "opencode")];
  },
};

for (const [name, arrange] of Object.entries(LAYOUTS)) {
  test(`install, install and uninstall leave every byte as it was, with ${name}`, (t) => {
    const machine = setUp(t, AWKWARD);
    const { dir, env } = machine;
    const [claudeDir, opencodeDir] = arrange(machine);
    const before = snapshot(dir);

    assert.equal(cli(["install", ...BOTH], env).code, 0);
    assert.ok(fs.existsSync(join(claudeDir, PLUGIN, ".claude-plugin/plugin.json")));
    assert.ok(fs.existsSync(join(opencodeDir, "plugins/cs-scientist.js")));
    const installed = snapshot(dir);
    for (const [path, entry] of Object.entries(before)) assert.equal(installed[path], entry);
    assert.match(cli(["install", ...BOTH], env).stdout, /already installed.*\n.*already installed/);
    assert.deepEqual(snapshot(dir), installed);

    assert.equal(cli(["uninstall", ...BOTH], env).code, 0);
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
    /No host found.*Install Claude Code .* or opencode \(npm install -g @opencode\/cli\) first, or add --claude/,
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
  "opencode's config folder, no terminal and no flags": [
    ["install"],
    ({ home }) => put(join(home, ".config/opencode/opencode.jsonc"), "// Mine"),
    2,
    /Found opencode.*no terminal.*--opencode.*--yes/,
  ],
  "a file in place of opencode's plugins folder": [
    ["install", "--opencode"],
    ({ home }) => put(join(home, ".config/opencode/plugins"), "a file"),
    1,
    /A file stands where a folder is needed.*Move it away/,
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

for (const [host, copy, file, variable] of [
  ["claude", `.claude/${PLUGIN}`, "hooks/hooks.json", "CLAUDE_CONFIG_DIR"],
  ["opencode", ".config/opencode/cs-scientist", "../plugins/cs-scientist.js", "XDG_CONFIG_HOME"],
]) {
  test(`a read-only folder of ${host} is refused before anything is changed`, (t) => {
    const { dir, home, env } = setUp(t);
    // Root may write anywhere, so root runs this as nobody, from a copy that nobody can read.
    const user = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};
    const options = { ...user, entry: installTarball(join(dir, "npm")).bin };
    fs.chmodSync(dir, 0o755);
    fs.chmodSync(home, 0o777);
    assert.equal(cli(["install", `--${host}`], env, options).code, 0);
    for (const path of ["dist/cli.cjs", file]) fs.rmSync(join(home, copy, path));
    const folder = join(home, copy, file, "..");
    fs.chmodSync(folder, 0o555);
    const before = snapshot(home);

    const { code, stderr } = cli(["install", `--${host}`], env, options);
    assert.ok(stderr.startsWith(`${folder} is read-only`), stderr);
    assert.ok(stderr.includes(`Make it writable, or set ${variable}`));
    assert.equal(code, 1);
    assert.deepEqual(snapshot(home), before);
  });
}
