// A review inside a host, the same for every host.
import assert from "node:assert/strict";
import { reviewAgent } from "../../support/review-agent.js";
import { assertProbed, hasWritten, TRIED, writeChange } from "../support/review-session.js";
import { setStage } from "./stage.js";

export async function reviewRun(t, host) {
  const stage = await setStage(t, host, {
    act: reviewAgent(),
    agent: (request) => (hasWritten(request) ? TRIED.map((command) => host.tools.shell(command)) : undefined),
  });
  writeChange(stage.world);
  const conversation = await host.converse(stage.world);
  assert.match(await conversation.say("/cs-scientist review"), /node --test/);
  assert.match(await conversation.say("approve"), /1 proved by a failing test.*SUCCESS:/s);
  assertProbed(stage.model);
}
