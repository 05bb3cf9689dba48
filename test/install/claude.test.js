import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { chmodSync, mkdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { claude } from "../../src/install/claude.ts";
import { parsePage } from "../../src/install/frontmatter.ts";
import { launchers } from "../../src/install/launchers.ts";
import { readSource } from "../../src/install/source.ts";
import { ROLES } from "../../src/protocol/roles.ts";
import { AWKWARD, put, scratch } from "./support.js";

const LINUX = { platform: "linux", env: {}, home: "/home/a", node: "/usr/bin/node", stateDir: "/home/a/state" };
const WINDOWS = {
  platform: "win32",
  env: {},
  home: "C:\\Users\\Zoë O'Neil",
  node: "C:\\Program Files\\100% node\\node.exe",
  stateDir: "C:\\Users\\Zoë O'Neil\\state",
};

function render(machine) {
  const files = claude.render(readSource(), machine);
  return new Map(files.map(({ path, content }) => [path.replace("skills/cs-scientist/", ""), content.toString()]));
}

test("every role becomes a sub-agent, and a tool-less one gets no tools and no CLAUDE.md", () => {
  const files = render(LINUX);
  const fields = (name) => parsePage(files.get(`agents/${name}.md`), name).fields;
  assert.deepEqual(
    [...files.keys()].filter((path) => path.startsWith("agents/")),
    Object.keys(ROLES).map((name) => `agents/${name}.md`),
  );
  assert.deepEqual(fields("cs-scientist-critic").tools, []);
  assert.equal(fields("cs-scientist-critic").omitClaudeMd, true);
  assert.deepEqual(fields("mastery-builder").tools, ["Read", "Glob", "Grep", "Write", "Edit"]);
});

test("a skill becomes a named command that the model cannot invoke, and no SKILL.md is left for opencode", () => {
  const files = render(LINUX);
  const { fields } = parsePage(files.get("commands/session-status.md"), "");
  assert.equal(fields.name, "session-status");
  assert.equal(fields["disable-model-invocation"], true);
  assert.ok(![...files.keys()].some((path) => path.endsWith("SKILL.md")));
});

test("the program is written before the hooks that run it, and plugin.json last", () => {
  const order = [...render(LINUX).keys()];
  const lastPiece = order.findLastIndex((path) => path.startsWith("dist/part-"));
  assert.ok(lastPiece >= 0 && lastPiece < order.indexOf("dist/hook.cjs"));
  assert.ok(order.indexOf("dist/hook.cjs") < order.indexOf("hooks/hooks.json"));
  assert.equal(order.at(-1), ".claude-plugin/plugin.json");
});

test("frontmatter is read through a BOM and CRLF, and a bad one names its file", () => {
  assert.deepEqual(parsePage("\uFEFF---\r\ndescription: é\r\n---\r\nA\r\n---\r\nB\r\n", ""), {
    fields: { description: "é" },
    body: "A\n---\nB",
  });
  assert.throws(() => parsePage("No frontmatter", "a.md"), /a\.md has no description/);
  assert.throws(() => parsePage("---\ndescription: [\n---\n", "a.md"), /a\.md is not YAML/);
});

test("on Windows the hooks need no shell and hold native paths", () => {
  assert.equal(claude.configDir(WINDOWS), "C:\\Users\\Zoë O'Neil\\.claude");
  assert.equal(claude.configDir({ ...WINDOWS, env: { CLAUDE_CONFIG_DIR: "D:/my config/" } }), "D:\\my config");
  const files = render(WINDOWS);
  const [{ command, args }] = JSON.parse(files.get("hooks/hooks.json")).hooks.PreToolUse[0].hooks;
  assert.equal(command, WINDOWS.node);
  assert.deepEqual(args, ["C:\\Users\\Zoë O'Neil\\.claude\\skills\\cs-scientist\\dist\\hook.cjs", WINDOWS.stateDir]);
  assert.ok(![...files.keys()].some((path) => path.includes("\\")));
});

test("on Windows there is a launcher for Git Bash and one for cmd", () => {
  const [shell, batch] = launchers(WINDOWS);
  assert.ok(shell.content.includes("\nnode='C:/Program Files/100% node/node.exe'\n"));
  assert.equal(batch.path, "bin/cs-scientist.cmd");
  assert.ok(batch.content.includes('\r\nset "CS_NODE=C:\\Program Files\\100%% node\\node.exe"\r\n'));
  assert.ok(batch.content.endsWith('"%CS_NODE%" "%~dp0..\\dist\\start.cjs" %*\r\n'));
  assert.match(launchers({ ...WINDOWS, node: "C:\\Zoë\\node.exe" })[1].content, /"CS_NODE=node"\r\nif/);
});

test("the launcher passes arguments as text, falls back to the Node on PATH, and says when there is none", (t) => {
  const dir = join(scratch(t), AWKWARD);
  const [node, launcher] = [join(dir, "node"), join(dir, "bin/cs-scientist")];
  put(join(dir, "dist/start.cjs"), "console.log(JSON.stringify(process.argv.slice(2)))");
  put(launcher, launchers({ ...LINUX, node })[0].content);
  chmodSync(launcher, 0o755);
  mkdirSync(join(dir, "other"));
  const run = () => spawnSync(launcher, [AWKWARD, ""], { env: { PATH: join(dir, "other") }, encoding: "utf8" });

  symlinkSync(process.execPath, node);
  assert.deepEqual(JSON.parse(run().stdout), [AWKWARD, ""]);
  rmSync(node);
  const { status, stderr } = run();
  assert.equal(status, 1);
  assert.match(stderr, /cannot find Node.*cs-scientist install/);
  symlinkSync(process.execPath, join(dir, "other/node"));
  assert.deepEqual(JSON.parse(run().stdout), [AWKWARD, ""]);
});
