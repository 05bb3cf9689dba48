// A project's own mode in a headless run. CS_TEST_HOST=opencode or opencode2 tries another host.
import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { test } from "node:test";
import { addMemoMode, MEMO_TEXT, memoAgent } from "../support/memo-agent.js";
import { playLearn } from "./support/learn-model.js";
import { startModel } from "./support/model.js";
import { prepareOpencode } from "./support/opencode.js";
import { installTarball } from "./support/packed.js";
import { makeWorld } from "./support/world.js";

const host = process.env.CS_TEST_HOST ?? "claude";

test(`an installed copy runs a project's mode on ${host} once it is trusted, and resumes it with its folder gone`, async (t) => {
  const model = await startModel(t);
  const world = makeWorld(t, { model, hosts: [host] });
  if (host !== "claude") prepareOpencode(world);
  model.handler = playLearn(world, { act: memoAgent });
  const folder = addMemoMode(world.project);
  const { bin } = installTarball(`${world.home}-npm`);
  const cli = (...args) => world.run(process.execPath, [bin, ...args]);

  const untrusted = await cli("run", "memo", "The office move", "--yes");
  assert.match(untrusted.stderr, /cs-scientist mode trust memo/);
  assert.deepEqual([untrusted.code, model.requests.length], [1, 0]);

  await cli("mode", "trust", "memo");
  assert.match((await cli("run", "memo", "The office move", "--max-calls", "2")).stdout, /is paused/);
  rmSync(folder, { recursive: true });
  const { code, stdout, stderr } = await cli("resume", "--max-calls", "9");
  assert.equal(code, 0, stderr);
  assert.match(stderr + stdout, new RegExp(`${MEMO_TEXT}.*Result: .*memo\\.md\\nSUCCESS:`, "s"));
  const tools = model.handler.calls.map(({ request }) => request.tools.join(" ").toLowerCase());
  assert.match(tools[0], /read.*write/);
  assert.doesNotMatch(tools[0], /bash|shell|web/);
  assert.equal(tools.at(-1), "");
});
