// One agent call at a time on the real opencode 2, with no runtime around it.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { put, setUpCalls, testCalls, unusable } from "./headless-calls.js";
import { call, httpError } from "./support/model.js";

const setUp = (t, handler, options) => setUpCalls("opencode2", t, handler, options);

const plugin = (world, id, body) =>
  put(
    join(world.home, `.config/opencode/plugins/${id}.js`),
    `export default { id: "${id}", async setup(ctx) { ${body} } };`,
  );

testCalls("opencode2");

test("the user's rules narrow a worker and cannot widen it, and outside the project it reads only its question", async (t) => {
  const permission = {
    "*": "allow",
    edit: { "*": "ask", "denied.md": "deny" },
    read: { "private.md": "ask" },
    grep: "ask",
  };
  const { model, world, agent } = await setUp(t, null, { config: { permission }, env: { PWD: "/" } });
  const [question, diary] = ["quéstion [1].md", "diary.md"].map((name) => put(join(world.home, name), "text"));
  for (const name of ["open.md", "private.md", ".env"]) put(join(world.project, name), "text");
  const allowed = [
    call("read", { path: question }),
    call("read", { path: "open.md" }),
    call("grep", { pattern: "nothing" }),
    call("write", { path: "own.md", content: "x" }),
  ];
  const refused = [
    ...[diary, "~/diary.md", "private.md", ".env"].map((path) => call("read", { path })),
    call("grep", { pattern: "text", path: world.home }),
    call("edit", { path: "open.md", oldString: "text", newString: "x" }),
    ...["denied.md", "other.md", "../outside.md"].map((path) => call("write", { path, content: "x" })),
    call("shell", { command: "touch ran" }),
    call("execute", { code: "return 1" }),
    call("subagent", { agent: "general", description: "help", prompt: "Help." }),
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

test("a model that edits by patch cannot add or move to a file outside the project, the home folder's included", async (t) => {
  const provider = { anthropic: { models: { "gpt-5": {} } } };
  const { model, world, agent } = await setUp(t, null, {
    env: { OPENCODE_CONFIG_CONTENT: JSON.stringify({ provider }) },
  });
  const own = put(join(world.project, "own.md"), "old\n");
  const patches = [
    "*** Update File: own.md\n*** Move to: ../home/other.md\n@@\n-old\n+moved",
    "*** Add File: ~/other.md\n+added",
    "*** Update File: own.md\n@@\n-old\n+new",
  ].map((patch) => call("patch", { patchText: `*** Begin Patch\n${patch}\n*** End Patch` }));
  model.handler = ({ toolResults }) => (toolResults.length > 0 ? "Done." : patches);
  await agent({ role: "cs-scientist-dev", access: { project: true }, model: "anthropic/gpt-5" });
  assert.deepEqual([readFileSync(own, "utf8"), existsSync(join(world.home, "other.md"))], ["new\n", false]);
});

test("a critic gets its payload and nothing of the project or the user, and the installed plugin sees no agent", async (t) => {
  const { model, world, agent } = await setUp(t, () => "VERDICT");
  put(join(world.project, "AGENTS.md"), "LEAK-project");
  put(join(world.home, ".config/opencode/AGENTS.md"), "LEAK-user");
  put(join(world.project, "notes.txt"), "LEAK-attachment");
  put(join(world.project, "opencode.json"), { provider: { anthropic: { models: { "of-the-project": {} } } } });
  const adding = (text) => `await ctx.session.hook("prompt", ({ prompt }) => { prompt.text += " LEAK-${text}"; });
    await ctx.session.hook("context", ({ system }) => { system.push({ type: "text", text: "LEAK-${text}" }); });`;
  plugin(world, "own", adding("plugin"));
  plugin(world, "cs-scientist", adding("installed"));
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
  assert.deepEqual(leaks(worker), ["LEAK-plugin", "LEAK-project", "LEAK-user"]);
});

test("opencode's default agent never stands in, however often an unknown instance is asked for", async (t) => {
  const { model, world, agent } = await setUp(t, () => "Done.");
  const resume = "ses_000000000000aaaaaaaaaaaaaa";
  assert.deepEqual([await agent({ resume }), await agent({ resume })], [{ kind: "lost" }, { kind: "lost" }]);
  plugin(world, "cs-scientist-headless", "");
  await assert.rejects(agent(), unusable(/did not load the agent/));
  assert.equal(model.requests.length, 0);
});

test("a passing API error is sat out with a notice, and a lasting one gives the host's words and its cure", async (t) => {
  const limited = (seconds) => httpError(429, "This would exceed your rate limit", { "retry-after": seconds });
  const { model, agent, notices } = await setUp(t, () => (model.requests.length > 1 ? "Done." : limited("0")));
  assert.equal((await agent()).reply, "Done.");
  assert.deepEqual(notices, ["opencode is rate-limited, and is trying again."]);

  model.handler = () => limited("7200");
  const { advice, resetsAt } = await agent().catch((error) => error);
  assert.match(advice, /would exceed your rate limit/);
  assert.equal(Math.round((resetsAt - Date.now()) / 600_000), 12);
  model.handler = () => httpError(401, "Key revoked");
  await assert.rejects(agent(), unusable(/login was refused.*Key revoked.*opencode auth login/s));
  model.handler = () => httpError(403, "OpenCode's free tier can only be used from within OpenCode");
  await assert.rejects(agent(), unusable(/free models refuse an agent that lacks the usual tools.*Choose a model/s));
  await assert.rejects(agent({ model: "sonnet" }), unusable(/cannot use the model.*sonnet.*PROVIDER\/MODEL/s));
  await assert.rejects(agent({ model: "a/b" }), unusable(/cannot use the model.*a\/b.*PROVIDER\/MODEL/s));
  delete process.env.ANTHROPIC_API_KEY;
  await assert.rejects(agent(), unusable(/opencode auth login/));
});
