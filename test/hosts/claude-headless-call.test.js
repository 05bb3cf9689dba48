// One agent call at a time on the real Claude Code, with no runtime around it.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { put, setUpCalls, testCalls, unusable, writing } from "./headless-calls.js";
import { call, hang, httpError } from "./support/model.js";
import { stillAlive } from "./support/processes.js";
import { until } from "./support/world.js";

const setUp = (t, handler, options) => setUpCalls("claude", t, handler, options);

const hook = (event, command) => ({ hooks: { [event]: [{ hooks: [{ type: "command", command }] }] } });

testCalls("claude");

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
  const editing = agent({ role: "cs-scientist-dev", access: { project: true } });
  await assert.rejects(editing, unusable(/hooks are off.*disableAllHooks.*settings\.json/));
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

test("the installed plugin's hooks and mod stay out of an agent", async (t) => {
  const { world, agent } = await setUp(t, () => "Done.");
  const plugin = join(world.home, ".claude/skills/cs-scientist");
  put(join(plugin, ".claude-plugin/plugin.json"), { name: "cs-scientist", version: "1.0.0" });
  put(join(plugin, "hooks/hooks.json"), { modules: ["./mod.js"], ...hook("SessionStart", 'touch "$HOME/hook"') });
  const touch = `await $.process.run(["touch", ${JSON.stringify(join(world.home, "mod"))}]); return next(e);`;
  put(
    join(plugin, "hooks/mod.js"),
    `export function register(on) { on("session.start", async ($, e, next) => { ${touch} }); }`,
  );
  const loaded = () => ["hook", "mod"].filter((name) => existsSync(join(world.home, name)));
  await Promise.all([agent(), agent({ role: "cs-scientist-critic" })]);
  assert.deepEqual(loaded(), []);
  await world.run("claude", ["-p", "hello"]);
  assert.deepEqual(loaded(), ["hook", "mod"]);
});

test("a subscription's limit gives its words and its reset time, and the worker that it cut short is kept", async (t) => {
  const reset = Math.floor(Date.now() / 1000) + 7200;
  const limited = httpError(429, "Limited", {
    "anthropic-ratelimit-unified-status": "rejected",
    "anthropic-ratelimit-unified-reset": reset,
    "anthropic-ratelimit-unified-representative-claim": "five_hour",
  });
  const script = ({ calls }) => (calls.length > 0 ? limited : call("Glob", { pattern: "*" }));
  const { model, agent } = await setUp(t, script, { env: { CLAUDE_CODE_OAUTH_TOKEN: "sk-ant-oat01-made-up" } });
  delete process.env.ANTHROPIC_API_KEY;
  const kept = [];
  await assert.rejects(agent({ onInstance: (instance) => kept.push(instance) }), {
    reason: "Claude Code is rate-limited",
    advice: /You've hit your 5-hour limit/,
    resetsAt: reset * 1000,
  });
  assert.deepEqual(kept, [model.requests[0].session]);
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

  model.handler = () => httpError(401);
  await assert.rejects(agent(), unusable(/login was refused.*claude auth login/s));
  model.handler = () => httpError(404);
  await assert.rejects(agent({ model: "no-such-model" }), unusable(/no-such-model.*--model/s));
  await assert.rejects(agent({ binary: join(world.dir, "gone") }), unusable(/did not start.*ENOENT/));
});
