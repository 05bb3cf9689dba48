// One agent call at a time on the real opencode, with no runtime around it.
import assert from "node:assert/strict";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { put, setUpCalls, testCalls, unusable } from "./headless-calls.js";
import { call, httpError } from "./support/model.js";

const setUp = (t, handler, options) => setUpCalls("opencode", t, handler, options);

const plugin = (world, hooks) =>
  put(
    join(world.home, ".config/opencode/plugins/own.js"),
    `export default { id: "own", server: async () => (${hooks}) };`,
  );

testCalls("opencode");

test("the user's rules narrow a worker and cannot widen it, and outside the project it reads only its question", async (t) => {
  const permission = { "*": "allow", edit: { "*": "ask", "denied.md": "deny" }, read: { "private.md": "ask" } };
  const { model, world, agent } = await setUp(t, null, { config: { permission }, env: { PWD: "/" } });
  const [question, diary] = ["quéstion [1].md", "diary.md"].map((name) => put(join(world.home, name), "text"));
  for (const name of ["open.md", "private.md", ".env"]) put(join(world.project, name), "text");
  const allowed = [
    call("read", { filePath: question }),
    call("read", { filePath: "open.md" }),
    call("grep", { pattern: "nothing" }),
    call("write", { filePath: "own.md", content: "x" }),
  ];
  const refused = [
    ...[diary, "private.md", ".env"].map((filePath) => call("read", { filePath })),
    call("grep", { pattern: "text", path: world.home }),
    call("edit", { filePath: "open.md", oldString: "text", newString: "x" }),
    ...["denied.md", "other.md", "../outside.md"].map((filePath) => call("write", { filePath, content: "x" })),
  ];
  model.handler = ({ toolResults }) => (toolResults.length > 0 ? "Done." : [...allowed, ...refused]);
  const writable = ["own.md", "denied.md"].map((name) => join(world.project, name));
  const { reply, costUsd } = await agent({ writable, readable: [question] });
  const { tools, toolResults } = model.requests[1];
  assert.deepEqual(
    toolResults.filter(({ isError }) => !isError).map(({ input }) => input),
    allowed.map(({ input }) => input),
  );
  assert.deepEqual(tools.sort(), ["edit", "glob", "grep", "read", "write"]);
  assert.deepEqual([reply, costUsd, writable.map(existsSync)], ["Done.", 2 * 0.0045, [true, false]]);
});

test("a model that edits by patch cannot add or move to a file that is not its own, with or without git", async (t) => {
  const provider = { anthropic: { models: { "gpt-5": {} } } };
  const { model, world, agent } = await setUp(t, null, {
    env: { OPENCODE_CONFIG_CONTENT: JSON.stringify({ provider }) },
  });
  rmSync(join(world.project, ".git"), { recursive: true });
  const own = put(join(world.project, "own.md"), "old\n");
  const patches = [
    "*** Update File: own.md\n*** Move to: other.md\n@@\n-old\n+moved",
    "*** Add File: other.md\n+added",
    "*** Update File: own.md\n@@\n-old\n+new",
  ].map((patch) => call("apply_patch", { patchText: `*** Begin Patch\n${patch}\n*** End Patch` }));
  model.handler = ({ toolResults }) => (toolResults.length > 0 ? "Done." : patches);
  await agent({ writable: [own], model: "anthropic/gpt-5" });
  assert.deepEqual([readFileSync(own, "utf8"), existsSync(join(world.project, "other.md"))], ["new\n", false]);
});

test("a critic gets its payload and nothing of the project or the user, also beside a worker in a new HOME", async (t) => {
  const { model, world, agent } = await setUp(t, () => "VERDICT");
  put(join(world.project, "AGENTS.md"), "LEAK-project");
  put(join(world.home, ".config/opencode/AGENTS.md"), "LEAK-user");
  put(join(world.project, "notes.txt"), "LEAK-attachment");
  const provider = { anthropic: { models: { "of-the-project": {} } } };
  const instructions = [put(join(world.home, "rules.md"), "LEAK-instructions")];
  put(join(world.project, "opencode.json"), { provider, instructions });
  plugin(world, '{ "chat.message": async (_, { parts }) => { parts[0].text += " LEAK-plugin"; } }');
  const handoff = '[DISPATCH] Judge "@notes.txt"\n!`cat notes.txt`';
  const rolePrompt = "ROLE {file:notes.txt} {env:HOME}";
  const returned = await Promise.all([
    agent({ role: "cs-scientist-critic", rolePrompt, handoff, model: "anthropic/of-the-project" }),
    agent({ rolePrompt, handoff }),
  ]);
  const [critic, worker] = returned.map(({ instance }) => model.requests.find(({ session }) => session === instance));
  const leaks = ({ raw }) => [...new Set(raw.match(/LEAK-[a-z]+/g))].sort();
  assert.deepEqual(
    [critic.system, critic.prompts, critic.tools, critic.model],
    [rolePrompt, [handoff], [], "of-the-project"],
  );
  assert.deepEqual(leaks(worker), ["LEAK-instructions", "LEAK-plugin", "LEAK-project", "LEAK-user"]);
});

test("opencode's default agent never stands in, and a run that a permission prompt ends has failed", async (t) => {
  const { model, world, agent } = await setUp(t, () => ["I will look.", call("read", { filePath: "a.md" })]);
  process.env.OPENCODE_PURE = "1";
  await assert.rejects(agent(), unusable(/did not load the agent.*"cs-scientist-headless" not found.*OPENCODE_PURE/s));
  assert.equal(model.requests.length, 0);

  delete process.env.OPENCODE_PURE;
  // A plugin that makes every agent ask before it reads.
  const set = '(all, name, agent) => Reflect.set(all, name, { ...agent, permission: { read: "ask" } })';
  plugin(world, `{ config: async (config) => { config.agent = new Proxy({}, { set: ${set} }); } }`);
  const { kind, detail } = await agent();
  assert.equal(kind, "failed");
  assert.match(detail, /ask for a permission.*read \(a\.md\)/);
});

test("a passing API error is sat out with a notice, and a lasting one names its cure", async (t) => {
  const limited = (seconds) => httpError(429, "This would exceed your rate limit", { "retry-after": seconds });
  const { model, world, agent, notices } = await setUp(t, () => (model.requests.length > 1 ? "Done." : limited("0")));
  assert.equal((await agent()).reply, "Done.");
  assert.deepEqual(notices, ["opencode is rate-limited, and is trying again."]);

  model.handler = () => limited("7200");
  const { advice, resetsAt } = await agent().catch((error) => error);
  assert.match(advice, /would exceed your rate limit/);
  assert.equal(Math.round((resetsAt - Date.now()) / 600_000), 12);
  model.handler = () => httpError(401);
  await assert.rejects(agent(), unusable(/login was refused.*Scripted error.*opencode auth login/s));
  await assert.rejects(agent({ model: "sonnet" }), unusable(/cannot use the model.*sonnet.*PROVIDER\/MODEL/s));
  await assert.rejects(agent({ binary: join(world.dir, "gone") }), unusable(/did not start.*ENOENT/));
  delete process.env.ANTHROPIC_API_KEY;
  await assert.rejects(agent(), unusable(/not logged in.*opencode auth login/s));
  process.env.OPENCODE_CONFIG_CONTENT = "{";
  await assert.rejects(agent(), unusable(/OPENCODE_CONFIG_CONTENT is not plain JSON/));
});
