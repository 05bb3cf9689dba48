// From a conversation in the real opencode to the command line, with the product installed in the host.
import assert from "node:assert/strict";
import { test } from "node:test";
import { obey } from "./in-host/relay-model.js";
import { playLearn } from "./support/learn-model.js";
import { call, hang, startModel } from "./support/model.js";
import { prepareOpencode, runOpencode } from "./support/opencode.js";
import { installPacked } from "./support/packed.js";
import { makeWorld, until } from "./support/world.js";

test("a session begun inside opencode goes on headless, and the installed plugin leaves its agents alone", async (t) => {
  const model = await startModel(t);
  const world = makeWorld(t, { model, hosts: ["opencode"] });
  prepareOpencode(world);
  const { bin } = installPacked(world, { hosts: ["opencode"] });
  const agents = playLearn(world, { before: () => (agents.calls.length === 2 ? hang() : undefined) });
  const relay = { tools: { shell: (command) => call("bash", { command, description: "Next step" }) } };
  model.handler = (request) => ("x-parent-session-id" in request.headers ? agents(request) : obey(relay, request));

  const conversation = runOpencode(world, "learn Why do caches go stale?", { args: ["--command", "cs-scientist"] });
  await Promise.race([until(() => agents.calls.length === 2), conversation]);
  assert.equal(agents.calls.length, 2, "the conversation reached the critic");
  process.kill(-conversation.pid, "SIGKILL");
  await conversation;

  model.handler = agents;
  const { stderr } = await world.run(bin, ["resume", "--max-calls", "4"]);
  assert.match(stderr, /Resumed \S+ on opencode.*cs-scientist-critic: done.*mastery-builder: done/s);
  assert.deepEqual(
    agents.calls.map(({ verb }) => verb ?? "Judge"),
    ["Plan", "Judge", "Judge", "Build"],
  );
  const [critic, builder] = agents.calls.slice(2).map(({ request }) => request);
  assert.deepEqual([critic.tools, builder.tools.sort()], [[], ["edit", "glob", "grep", "read", "write"]]);
  assert.doesNotMatch(builder.raw, /You are the relay/);
});
