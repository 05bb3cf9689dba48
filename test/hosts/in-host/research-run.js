// A quick research session inside a host, the same for every host.
import assert from "node:assert/strict";
import { QUESTION, researchAgent, SOURCE_FOLDER } from "../../support/research-agent.js";
import { serveSources } from "../support/research-session.js";
import { setStage } from "./stage.js";

export async function researchRun(t, host) {
  const stage = await setStage(t, host, {
    act: researchAgent(),
    agent: (request, handoff) => site.gather(request, handoff),
  });
  const site = await serveSources(t, stage.world);
  const conversation = await host.converse(stage.world);

  const asked = await conversation.say(`/cs-scientist research --source ${SOURCE_FOLDER} ${QUESTION} --depth quick`);
  assert.match(asked, /pack\.mjs/);
  assert.match(await conversation.say("run"), /SUCCESS:/);
  assert.equal(stage.mainRequests.length, 0);
  site.assertDone();
  assert.doesNotMatch(stage.sessionFile("journal.jsonl"), /action_released/);
}
