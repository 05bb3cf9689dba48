// `cs-scientist run review` on each real host, with a scripted model.
import assert from "node:assert/strict";
import { test } from "node:test";
import { TEST_COMMAND } from "../support/dev-agent.js";
import { reviewAgent } from "../support/review-agent.js";
import { fileTools } from "./support/file-tools.js";
import { playLearn } from "./support/learn-model.js";
import { startModel } from "./support/model.js";
import { prepareOpencode } from "./support/opencode.js";
import { assertProbed, hasWritten, TRIED, writeChange } from "./support/review-session.js";
import { CLI, makeWorld } from "./support/world.js";

for (const host of ["claude", "opencode"]) {
  test(`an unattended review on ${host} proves a finding, and its reviewer runs only the probe`, async (t) => {
    const model = await startModel(t);
    const world = makeWorld(t, { model, hosts: [host] });
    if (host === "opencode") prepareOpencode(world);
    writeChange(world);
    const play = playLearn(world, { act: reviewAgent() });
    model.handler = (request) =>
      hasWritten(request) ? TRIED.map((line) => fileTools(request).shell(line)) : play(request);
    const { code, stdout, stderr } = await world.run(process.execPath, [
      CLI,
      "run",
      "review",
      "--allow-command",
      TEST_COMMAND,
    ]);
    assert.equal(code, 0, stderr + stdout);
    assert.match(stderr, /1 proved by a failing test/);
    assertProbed(model);
  });
}
