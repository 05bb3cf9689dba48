// One agent call at a time on the real Claude Code, with no runtime around it.
import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { claudeCaller } from "../../src/hosts/claude/headless.ts";
import { HostUnusable } from "../../src/hosts/headless/agent.ts";
import { HOSTS } from "./support/binaries.js";
import { call, hang, httpError, startModel } from "./support/model.js";
import { stillAlive } from "./support/processes.js";
import { makeWorld, until } from "./support/world.js";

async function setUp(t, handler, { env = {}, projectName } = {}) {
  const model = await startModel(t, handler);
  const world = makeWorld(t, { model, projectName });
  // The adapter passes on this process's environment.
  const outer = process.env;
  process.env = { ...world.env, ...env };
  t.after(() => {
    process.env = outer;
  });
  const notices = [];
  const agent = ({ role = "mastery-builder", resume = null, binary = HOSTS.claude.binary, ...rest } = {}) =>
    claudeCaller(binary)({
      place: { root: world.project, id: "s" },
      action: { id: "a1", role, resume },
      rolePrompt: "ROLE PROMPT",
      handoff: "HANDOFF",
      model: null,
      writable: [],
      readable: [],
      signal: new AbortController().signal,
      onActivity: () => {},
      onNotice: (text) => notices.push(text),
      ...rest,
    });
  return { model, world, agent, notices };
}

function put(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, typeof content === "string" ? content : JSON.stringify(content));
  return path;
}

const writing = (paths) => (request) =>
  request.toolResults.length > 0 ? "Done." : paths.map((file_path) => call("Write", { file_path, content: "x" }));

const hook = (event, command) => ({ hooks: { [event]: [{ hooks: [{ type: "command", command }] }] } });

test("a worker writes its own files and no others, whatever characters their paths hold", async (t) => {
  const { model, world, agent } = await setUp(t, null, { projectName: "why? (pró) [j]*e, c{a,b} $HOME" });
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
  await agent({ writable: own });
  assert.deepEqual([...own, ...others].filter(existsSync), own);
  assert.deepEqual(model.requests[0].tools.sort(), ["Edit", "Glob", "Grep", "Read", "Write"]);
});

test("the user's permission settings can narrow what a worker writes, and cannot widen it", async (t) => {
  const { model, world, agent } = await setUp(t);
  const permissions = { allow: ["Edit", "Write"], deny: ["Edit(./denied.md)"], defaultMode: "acceptEdits" };
  put(join(world.home, ".claude/settings.json"), { permissions });
  const paths = ["own.md", "denied.md", "other.md", "../outside.md"].map((name) => join(world.project, name));
  model.handler = writing(paths);
  await agent({ writable: paths.slice(0, 2) });
  assert.deepEqual(paths.filter(existsSync), [paths[0]]);
  assert.match(model.requests[1].toolResults[2].text, /other\.md is not one of this action's files/);
});

test("with hooks switched off, a worker still has only its own files, and reads only its question outside", async (t) => {
  const { model, world, agent } = await setUp(t);
  put(join(world.home, ".claude/settings.json"), { disableAllHooks: true });
  const [question, diary] = ["quéstion [1].md", "diary.md"].map((name) => put(join(world.home, name), "text"));
  const [own, other] = ["own.md", "other.md"].map((name) => join(world.project, name));
  model.handler = ({ toolResults }) =>
    toolResults.length > 0
      ? "Done."
      : [
          ...[question, diary].map((file_path) => call("Read", { file_path })),
          ...[own, other].map((file_path) => call("Write", { file_path, content: "x" })),
        ];
  await agent({ writable: [own], readable: [question] });
  const refused = model.requests[1].toolResults.filter(({ isError }) => isError).map(({ input }) => input.file_path);
  assert.deepEqual(refused.sort(), [diary, other].sort());
});

test("a critic gets its payload and nothing of the project or the user", async (t) => {
  const { model, world, agent } = await setUp(t, () => "VERDICT");
  put(join(world.project, "CLAUDE.md"), "LEAK-project");
  put(join(world.home, ".claude/CLAUDE.md"), "LEAK-user");
  put(join(world.project, "notes.txt"), "LEAK-attachment");
  put(join(world.project, "LEAK-git-status"), "");
  put(join(world.home, ".claude/settings.json"), hook("UserPromptSubmit", "echo LEAK-hook"));
  const handoff = "[DISPATCH] Judge @notes.txt";
  const { reply } = await agent({ role: "cs-scientist-critic", handoff, model: "claude-haiku-4-5" });
  await agent({ handoff });
  const [critic, worker] = model.requests;
  const leaks = ({ raw }) => [...new Set(raw.match(/LEAK-(project|user|attachment|hook|git-status)/g))].sort();
  assert.equal(reply, "VERDICT");
  assert.deepEqual([leaks(critic), critic.tools, critic.model], [[], [], "claude-haiku-4-5"]);
  assert.ok(critic.system.endsWith("ROLE PROMPT") && critic.lastText.endsWith(handoff));
  assert.deepEqual(leaks(worker), ["LEAK-hook", "LEAK-project", "LEAK-user"]);
});

test("a resumed instance keeps its history and is charged for the new call only; an unknown one is lost", async (t) => {
  const { model, agent } = await setUp(t, () => "Done.");
  const first = await agent({ handoff: "FIRST" });
  const second = await agent({ handoff: "SECOND", resume: first.instance });
  assert.ok(first.costUsd > 0);
  assert.deepEqual(second, first);
  assert.match(model.requests[1].prompts.join(), /FIRST.*SECOND/s);
  assert.deepEqual(await agent({ resume: crypto.randomUUID() }), { kind: "lost" });
});

test("an agent is marked as one, and does not pass for the conversation that started the run", async (t) => {
  const env = { CLAUDE_CODE_SESSION_ID: "PARENT", CLAUDE_CODE_MESSAGING_TOKEN: "PARENT", CLAUDE_PLUGIN_ROOT: "PARENT" };
  const { world, agent } = await setUp(t, () => "Done.", { env: { ...env, USERS_OWN: "kept" } });
  put(join(world.home, ".claude/settings.json"), hook("SessionStart", 'env > "$HOME/env"'));
  await agent();
  const seen = readFileSync(join(world.home, "env"), "utf8");
  assert.doesNotMatch(seen, /=PARENT$/m);
  assert.match(seen, /^CS_SCIENTIST_AGENT=1$/m);
  assert.match(seen, /^USERS_OWN=kept$/m);
});

test("stopping a call ends what the host started, even a process that ignores SIGTERM", async (t) => {
  const { world, agent } = await setUp(t, hang);
  const pids = join(world.home, "pids");
  const stubborn = `trap '' TERM HUP; sleep 170 & echo $PPID $$ $! > "$HOME/new"; mv "$HOME/new" "$HOME/pids"; wait`;
  put(join(world.home, ".claude/settings.json"), hook("UserPromptSubmit", stubborn));
  const stop = new AbortController();
  const returned = agent({ signal: stop.signal });
  await until(() => existsSync(pids));
  const tree = readFileSync(pids, "utf8").trim().split(" ").map(Number);
  assert.equal(stillAlive(tree).length, 3);
  stop.abort();
  assert.equal((await returned).kind, "failed");
  assert.deepEqual(stillAlive(tree), []);
});

test("a passing API error is sat out with a notice, and a lasting one names its cure", async (t) => {
  const { model, world, agent, notices } = await setUp(t, () => (model.requests.length > 1 ? "Done." : httpError(429)));
  assert.equal((await agent()).reply, "Done.");
  assert.deepEqual(notices, ["Claude Code is rate-limited, and is trying again."]);

  const unusable = (pattern) => (error) => error instanceof HostUnusable && pattern.test(error.message);
  model.handler = () => httpError(401);
  await assert.rejects(agent(), unusable(/login was refused.*claude auth login/));
  model.handler = () => httpError(404);
  await assert.rejects(agent({ model: "no-such-model" }), unusable(/no-such-model.*--model/s));
  await assert.rejects(agent({ binary: join(world.dir, "gone") }), unusable(/did not start.*ENOENT/));
});
