import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { NOTES, SOURCES, teachAgent } from "../../support/teach-agent.js";
import { put } from "../headless-calls.js";
import { prepareOpencode } from "../support/opencode.js";
import { installPacked } from "../support/packed.js";
import { makeWorld } from "../support/world.js";
import { claudeHost } from "./claude-host.js";
import { START_LESSON } from "./lesson-run.js";
import { opencodeHost } from "./opencode-host.js";
import { setStage } from "./stage.js";

test("a lesson that stops in Claude Code goes on at the same unit in opencode 1", async (t) => {
  let current = claudeHost;
  const both = {
    makeWorld(t, model) {
      const hosts = ["claude", "opencode"];
      const world = makeWorld(t, { model, hosts });
      prepareOpencode(world);
      installPacked(world, { hosts });
      return world;
    },
    isAgent: (request) => current.isAgent(request),
    isHousekeeping: (request) => current.isHousekeeping(request),
    handoffOf: (request) => current.handoffOf(request),
    get tools() {
      return current.tools;
    },
  };
  const stage = await setStage(t, both, { act: teachAgent() });
  put(join(stage.world.project, NOTES), SOURCES[NOTES]);
  const claude = await claudeHost.converse(stage.world);
  await claude.say(START_LESSON);
  assert.match(await claude.say("next"), /Unit 2 of 3/);
  assert.match(await claude.say("stop"), /your place is kept/);

  current = opencodeHost;
  const sent = stage.mainRequests.length;
  const opencode = await opencodeHost.converse(stage.world);
  assert.match(await opencode.say("/cs-scientist resume"), /Unit 2 of 3/);
  await opencode.say("next");
  assert.match(await opencode.say("next"), /exercise 1 of 3/);
  assert.equal(stage.mainRequests.length, sent);
});
