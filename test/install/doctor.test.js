// Findings that need no host. test/hosts/install-doctor.test.js provokes those that only a real host can report.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { HOST_VERSIONS } from "../../src/hosts/versions.ts";
import { TARGETS } from "../../src/install/targets.ts";
import { AWKWARD, cli, put, ROOT, scratch, snapshot } from "./support.js";

function setUp(t, host) {
  const dir = scratch(t);
  const home = join(dir, AWKWARD);
  const env = { HOME: home, PATH: join(dir, "bin") };
  fs.mkdirSync(home);
  const target = TARGETS.find(({ id }) => id === host);
  const configDir = target.configDir({ platform: process.platform, env, home });
  const own = (path) => join(configDir, target.ownDir, path);
  const editJson = (path, change) => put(path, JSON.stringify({ ...JSON.parse(fs.readFileSync(path)), ...change }));
  const script = (name, body) => {
    put(join(dir, "bin", name), `#!/bin/sh\n${body}\n`);
    fs.chmodSync(join(dir, "bin", name), 0o755);
    return join(dir, "bin", name);
  };
  const run = (...args) => cli(args, env, { cwd: dir });
  assert.equal(run("install", `--${host}`).code, 0);
  function doctor() {
    const { code, stdout } = run("doctor", `--${host}`, "--json");
    const { ok, hosts } = JSON.parse(stdout);
    assert.equal(code, ok ? 0 : 1);
    return { ok, findings: hosts[0].findings.filter(({ id }) => id !== "host_not_found") };
  }
  return { dir, home, env, own, editJson, script, run, doctor, at: (path) => join(configDir, path) };
}

for (const { id } of TARGETS) {
  test(`a sound install for ${id} has its hook deny, and doctor leaves every byte as it was`, (t) => {
    const { dir, run } = setUp(t, id);
    const before = snapshot(dir);
    const { code, stdout } = run("doctor");
    assert.match(stdout, /ok +The hook denied/);
    assert.deepEqual(stdout.match(/^ {2}(warning|problem) .*?,/gm), [`  warning  \`${id}\` is not on PATH,`]);
    assert.match(stdout, /fix {2}Install .* PATH/);
    assert.equal(code, 0);
    assert.deepEqual(snapshot(dir), before);
  });
}

/** [host, what happened, how to bring it about, the findings]. A finding that ends in ! is a problem. */
const MENDED_BY_INSTALL = [
  ["claude", "an uninstall", ({ run }) => run("uninstall", "--claude"), "not_installed!"],
  ["claude", "a torn manifest", ({ own }) => put(own("install-manifest.json"), "{"), "manifest_damaged!"],
  [
    "opencode",
    "a killed install",
    (s) => s.editJson(s.own("install-manifest.json"), { complete: false }),
    "interrupted!",
  ],
  ["claude", "a deleted agent", ({ own }) => fs.rmSync(own("agents/mastery-builder.md")), "files_missing!"],
  ["opencode", "an edited agent", ({ at }) => put(at("agents/mastery-builder.md"), "mine"), "files_edited"],
  ["claude", "an emptied hook", ({ own }) => put(own("dist/hook.cjs"), ""), "program_changed! hook_broken!"],
  ["opencode", "a torn plugin", ({ at }) => put(at("plugins/cs-scientist.js"), "{"), "program_changed! hook_broken!"],
  ["claude", "a lost executable bit", ({ own }) => fs.chmodSync(own("bin/cs-scientist"), 0o644), "launcher_broken!"],
  ["claude", "a new XDG_STATE_HOME", ({ env, dir }) => (env.XDG_STATE_HOME = join(dir, "state")), "state_moved"],
  [
    "claude",
    "a moved home",
    ({ env, dir, home }) => {
      env.HOME = join(dir, "moved");
      fs.renameSync(home, env.HOME);
    },
    "state_moved out_of_date hook_broken!",
  ],
  [
    "claude",
    "an older release",
    ({ own, editJson }) => editJson(own("install-manifest.json"), { version: "0.0.1" }),
    "out_of_date launcher_broken!",
  ],
  [
    "opencode",
    "cs-scientist-plugin's critic in place of ours",
    ({ at, run }) => {
      run("uninstall", "--opencode");
      put(at("agents/cs-scientist-critic.md"), "---\nmode: primary\n---\n");
      run("install", "--opencode");
    },
    "files_taken! shadowed!",
  ],
];

const OTHERS = [
  ["claude", "a newer release", ({ own }) => put(own("install-manifest.json"), '{"format": 2}'), "manifest_newer!"],
  ["claude", "a file for a state folder", ({ home }) => put(join(home, ".local/state"), ""), "state_unwritable!"],
  ["claude", "a folder for a settings file", ({ at }) => fs.mkdirSync(at("settings.json")), "unreadable!"],
  [
    "claude",
    "disableAllHooks",
    ({ at }) => put(at("settings.json"), '\uFEFF{"disableAllHooks":true}'),
    "hooks_disabled!",
  ],
  [
    "claude",
    "cs-scientist-plugin's files",
    ({ at }) => {
      for (const path of ["commands/session-status", "agents/cs-scientist-dev"]) put(at(`${path}.md`), "old");
    },
    "shadowed! leftovers",
  ],
  ["claude", "a skill of the person's own", ({ at }) => put(at("skills/lesson-plan/SKILL.md"), "mine"), "name_taken"],
  ["claude", "an agent of the person's own", ({ at }) => put(at("agents/planner.md"), "mine"), ""],
  ["opencode", "an older host", ({ script }) => script("opencode", "echo 1.9.9"), "host_older host_broken!"],
  ["opencode", "a newer host", ({ script }) => script("opencode", "echo 1.100.0"), "host_newer host_broken!"],
  ["claude", "a host that crashes", ({ script }) => script("claude", "exit 3"), "host_broken!"],
  ["opencode", "a later major version", ({ script }) => script("opencode", "echo opencode v3.0.0"), "host_unknown!"],
  ["opencode", "a server that does not start", ({ script }) => script("opencode", "echo v2.2.5"), "host_broken!"],
];

const summary = ({ findings }) =>
  findings.map(({ id, severity }) => id + (severity === "problem" ? "!" : "")).join(" ");

for (const row of [...MENDED_BY_INSTALL, ...OTHERS]) {
  const [host, cause, provoke, expected] = row;
  const mended = MENDED_BY_INSTALL.includes(row);
  test(`after ${cause}, doctor finds ${expected || "nothing"}${mended ? ", and its fix works" : ""}`, (t) => {
    const site = setUp(t, host);
    provoke(site);
    const report = site.doctor();
    assert.equal(summary(report), expected);
    assert.equal(report.ok, !expected.includes("!"));
    if (!mended) return;
    site.run(...report.findings[0].fix.match(/Run: cs-scientist (.*)/)[1].split(" "));
    assert.deepEqual(site.doctor().findings, []);
  });
}

test("doctor judges the Node that installed, not the one that runs it", (t) => {
  const { dir, env, script, doctor } = setUp(t, "claude");
  const node = script("node-of-the-day", `exec '${process.execPath}' "$@"`);
  put(join(dir, "as.cjs"), `process.execPath = ${JSON.stringify(node)};`);
  cli(["install", "--claude"], { ...env, NODE_OPTIONS: "--require ./as.cjs" }, { cwd: dir });
  assert.equal(summary(doctor()), "");
  script("node-of-the-day", "echo v20.9.0");
  assert.match(summary(doctor()), /^node_too_old!/);
  fs.rmSync(node);
  assert.match(summary(doctor()), /^node_missing!/);
  script("node", `exec '${process.execPath}' "$@"`);
  assert.equal(summary(doctor()), "node_missing", "with a Node on PATH the hook and the launcher work on");
});

test("a host without an install is a warning beside one with, and no host at all is an error", (t) => {
  const { dir, home, env, own, run } = setUp(t, "claude");
  fs.mkdirSync(join(home, ".config/opencode"), { recursive: true });
  // From the host's own copy, which has no package to compare with.
  const { code, stdout } = cli(["doctor"], env, { entry: own("dist/start.cjs") });
  assert.match(stdout, /The hook denied.*warning {2}There is no install in .*opencode/s);
  assert.equal(code, 0);
  assert.equal(run("doctor", "--opencode").code, 1);
  const nowhere = cli(["doctor", "--json"], { HOME: dir });
  assert.match(JSON.parse(nowhere.stdout).error, /No host found/);
  assert.equal(nowhere.code, 1);
});

test("doctor and the docs name the host versions that the tests run", () => {
  const pinned = Object.entries(
    JSON.parse(fs.readFileSync(join(ROOT, "test/hosts/package.json"))).optionalDependencies,
  );
  const docs = fs.readFileSync(join(ROOT, "docs/install.md"), "utf8");
  for (const { title, tested } of Object.values(HOST_VERSIONS)) {
    for (const { version, npm } of tested) {
      const ofHost = pinned.filter(([name]) => name.startsWith(npm.replace(/ai$/, "")));
      assert.deepEqual([...new Set(ofHost.map(([, pin]) => pin))], [version]);
      assert.match(docs, new RegExp(`^\\| ${title}[ \\d]+\\| ${version} +\\| \`${npm}\``, "m"));
    }
  }
});

for (const [host, version, works, words] of [
  ["opencode", "3.0.0", false, /is 3\.0\.0.* only with opencode 1 and 2\..*npm install -g @opencode\/cli@2\./s],
  ["opencode", "1.2.3", true, /is 1\.2\.3, older than.*npm install -g opencode-ai/s],
  ["claude", "1.0.128", false, /is 1\.0\.128.* only with Claude Code 2\..*npm install -g @anthropic-ai/s],
]) {
  test(`install, doctor and run all name ${host} ${version} and the next step`, (t) => {
    const { dir, script, run } = setUp(t, host);
    script(host, `[ "$1" = --version ] && echo ${version}`);
    const [install, doctor, headless] = [["install", `--${host}`], ["doctor"], ["run", "learn", "Why?"]].map((args) =>
      run(...args),
    );
    for (const { stdout, stderr } of [install, doctor, headless]) assert.match(stdout + stderr, words);
    assert.deepEqual([install.code, fs.existsSync(join(dir, ".cs-scientist"))], [works ? 0 : 1, works]);
  });
}

test("install fails where a setting keeps the host from running it", (t) => {
  const { at, run } = setUp(t, "claude");
  put(at("settings.json"), '{"disableAllHooks":true}');
  const { code, stdout } = run("install", "--claude");
  assert.match(stdout, /will not work.*Remove "disableAllHooks"/s);
  assert.equal(code, 1);
});
