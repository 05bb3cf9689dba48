// One agent call at a time on a real host, with no runtime around it: the set-up, and what every adapter must do.
import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { claudeCaller } from "../../src/hosts/claude/headless.ts";
import { HostUnusable } from "../../src/hosts/headless/agent.ts";
import { opencodeCaller } from "../../src/hosts/opencode/headless.ts";
import { opencode2Caller } from "../../src/hosts/opencode2/headless.ts";
import { HOSTS } from "./support/binaries.js";
import { fileTools } from "./support/file-tools.js";
import { call, startModel } from "./support/model.js";
import { prepareOpencode } from "./support/opencode.js";
import { makeWorld } from "./support/world.js";

const ADAPTERS = {
  claude: {
    caller: claudeCaller,
    tools: ["Edit", "Glob", "Grep", "Read", "Write"],
    unknownInstance: crypto.randomUUID(),
  },
  opencode: {
    caller: opencodeCaller,
    tools: ["edit", "glob", "grep", "read", "write"],
    unknownInstance: "ses_000000000000aaaaaaaaaaaaaa",
  },
  opencode2: {
    caller: opencode2Caller,
    tools: ["edit", "glob", "grep", "read", "write"],
    unknownInstance: "ses_000000000000aaaaaaaaaaaaaa",
  },
};

export async function setUpCalls(host, t, handler, { env = {}, projectName, config } = {}) {
  const model = await startModel(t, handler);
  const world = makeWorld(t, { model, projectName, hosts: [host] });
  if (host !== "claude") prepareOpencode(world, { config });
  // The adapter passes on this process's environment.
  const outer = process.env;
  // os.homedir() reads the real one.
  const { HOME } = outer;
  outer.HOME = world.home;
  process.env = { ...world.env, ...env };
  t.after(() => {
    process.env = Object.assign(outer, { HOME });
  });
  const { caller } = ADAPTERS[host];
  const shared = caller(HOSTS[host].binary);
  const notices = [];
  const agent = ({ role = "mastery-builder", resume = null, access, binary, ...rest } = {}) =>
    (binary ? caller(binary) : shared)({
      place: { root: world.project, id: "s" },
      action: { id: "a1", role, resume, access },
      rolePrompt: "ROLE PROMPT",
      handoff: "HANDOFF",
      model: null,
      writable: [],
      readable: [],
      signal: new AbortController().signal,
      onInstance: async () => {},
      onActivity: () => {},
      onNotice: (text) => notices.push(text),
      ...rest,
    });
  return { model, world, agent, notices };
}

export function put(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, typeof content === "string" ? content : JSON.stringify(content));
  return path;
}

export const writing = (paths) => (request) =>
  request.toolResults.length > 0 ? "Done." : paths.map((path) => fileTools(request).write(path, "x"));

export const unusable = (pattern) => (error) => {
  assert.ok(error instanceof HostUnusable, error);
  assert.match(error.message, pattern);
  return true;
};

export function testCalls(host) {
  const { tools, unknownInstance } = ADAPTERS[host];

  test("a worker with no access has no shell, and writes only its own files, whatever characters their paths hold", async (t) => {
    const { model, world, agent } = await setUpCalls(host, t, null, { projectName: "why? (pró) [j]*e, c{a,b} $HOME" });
    mkdirSync(join(world.dir, "vault"));
    symlinkSync(join(world.dir, "vault"), join(world.project, "linked"));
    const inProject = (names) => names.map((name) => join(world.project, name));
    const own = inProject([
      "out/a b é.md",
      "out/x[1]*(y), !.md",
      "out/中文?.md",
      ".cs-scientist/s/result.json",
      "linked/a.md",
    ]);
    const others = inProject(["out/x1z(y), !.md", "out/中文x.md", "sub/out/a b é.md", ".cs-scientist/s/journal.jsonl"]);
    model.handler = writing([...own, ...others]);
    const activity = [];
    await agent({ role: "cs-scientist-dev", writable: own, onActivity: (text) => activity.push(text) });
    assert.match(activity.join("\n"), /^write out\/a b é\.md$/im);
    assert.deepEqual([...own, ...others].filter(existsSync), own);
    assert.deepEqual(model.requests[0].tools.sort(), tools);
  });

  test("a worker with access edits the project and runs its commands to the letter, whatever the user allows", async (t) => {
    const config = { permission: { "*": "allow", bash: { "*": "allow", "touch denied": "deny" } } };
    const { model, world, agent } = await setUpCalls(host, t, null, { config, projectName: "(pró) [j]*e" });
    const permissions = { allow: ["Bash(touch:*)", "Bash(echo:*)"], deny: ["Bash(touch denied)"] };
    put(join(world.home, ".claude/settings.json"), { permissions });
    const at = (name) => join(world.project, name);
    put(at(".cs-scientist/s/actions/a1/prompt.md"), "");
    symlinkSync(at(".cs-scientist/s/goals.md"), at("shortcut"));
    const result = ".cs-scientist/s/actions/a1/result.json";
    const written = [result, "src/new é.js", ".gitignore"];
    const closed = [".cs-scientist/s/journal.jsonl", ".git/hooks/pre-commit", "shortcut", "../outside"];
    const commands = [`cd src && node -p '"$(a)*"' > ../ran`, "touch approved*", "touch denied"];
    const others = ["touch approved* more", "touch approved1", "touch approved*; echo x", "echo x", "ls", "cd src"];
    model.handler = (request) => {
      const { write, shell } = fileTools(request);
      if (request.calls.length === 0) return [...written, ...closed].map((name) => write(at(name), "x"));
      if (request.calls.length > written.length + closed.length) return "Done.";
      const elsewhere = host === "claude" ? [] : [shell(commands[1], { workdir: at("src") })];
      return [...[...commands, ...others].map((command) => shell(command)), ...elsewhere];
    };
    await agent({ role: "cs-scientist-dev", access: { project: true, commands }, writable: [at(result)] });
    assert.deepEqual(
      [...written, ...closed].filter((name) => existsSync(at(name))),
      written,
    );
    const results = model.requests.at(-1).toolResults;
    const inputs = (list) => list.map(({ input }) => input.command).sort();
    assert.deepEqual(inputs(results.filter(({ isError }) => !isError)), commands.slice(0, 2));
    assert.deepEqual(inputs(results.filter(({ text }) => /Nobody approved/.test(text))), others.sort());
    assert.deepEqual([readFileSync(at("ran"), "utf8"), existsSync(at("approved*"))], ["$(a)*\n", true]);
  });

  test("only an approved command reads a .env file, and an example or a folder of that name stays open", async (t) => {
    const { model, world, agent } = await setUpCalls(host, t, null, { config: { permission: { "*": "allow" } } });
    put(join(world.home, ".claude/settings.json"), { permissions: { allow: ["Read", "Grep"] } });
    const barred = [".env", ".env.local", "api/prod.env"];
    const open = [".env.example", "py/.env/site.py", "src/env.js"];
    for (const name of [...barred, ...open]) put(join(world.project, name), `KEY=<${name}>\n\nKEY2=<${name}>\n`);
    const grep = (more) =>
      host === "claude"
        ? call("Grep", { pattern: "KEY", output_mode: "content", ...more })
        : call("grep", { pattern: "KEY", ...more });
    model.handler = (request) => {
      if (request.calls.length > 0) return "Done.";
      const reads = [...barred, ...open].map((name) => fileTools(request).read(join(world.project, name)));
      return [
        ...reads,
        fileTools(request).shell("cat .env"),
        grep(),
        grep({ path: ".env" }),
        grep({ [host === "claude" ? "glob" : "include"]: "*.env" }),
      ];
    };
    const seenBy = (tool) => {
      const { toolResults } = model.requests.at(-1);
      const texts = toolResults.filter(({ name }) => tool.test(name)).map(({ text }) => text);
      return [...barred, ...open].filter((name) => texts.join().includes(`=<${name}>`));
    };
    // Claude Code's search knows no exceptions to a rule.
    const expected = [open, host === "claude" ? ["src/env.js"] : open];
    await agent({ role: "cs-scientist-dev", access: { commands: ["cat .env"] } });
    assert.deepEqual([seenBy(/read/i), seenBy(/grep/i), seenBy(/bash|shell/i)], [...expected, [".env"]]);
    if (host !== "claude") return;
    // With no command, it is barred in another way.
    await agent();
    assert.deepEqual([seenBy(/read/i), seenBy(/grep/i)], expected);
  });

  test("a resumed instance keeps its history and is charged for the new call only; an unknown one is lost", async (t) => {
    const { model, agent } = await setUpCalls(host, t, () => "Done.");
    const first = await agent({ handoff: "FIRST" });
    const second = await agent({ handoff: "SECOND", resume: first.instance });
    assert.ok(first.costUsd > 0);
    assert.deepEqual(second, first);
    assert.match(model.requests[1].prompts.join(), /FIRST.*SECOND/s);
    assert.deepEqual(await agent({ resume: unknownInstance }), { kind: "lost" });
  });
}
