import assert from "node:assert/strict";
import { CLI } from "../support/world.js";
import { setStage } from "./stage.js";

const QUESTION = "Why is it paused, é $(date) @README.md?";
const ANSWER = "You paused it, at `a1`.\n\n- Nothing is lost: 2*3*4.";

export async function askRun(t, host) {
  const asked = [];
  const stage = await setStage(t, host, { agent: (request) => asked.push(request) && ANSWER });
  const cli = (...args) => stage.world.run(process.execPath, [CLI, ...args]);
  await cli("start", "learn", "How do caches expire?");
  await cli("pause");
  const shown = await (await host.converse(stage.world)).say(`/cs-scientist ask ${QUESTION}`);
  assert.ok(shown.includes(ANSWER), shown);
  assert.ok(host.handoffOf(asked[0]).includes(`QUESTION: ${QUESTION}`));
  assert.deepEqual([asked.length, asked[0].tools, stage.mainRequests.length], [1, [], 0]);
  assert.match(stage.sessionFile("session_state.json"), /Paused: the user asked/);
  assert.ok(!stage.isBound());
}
