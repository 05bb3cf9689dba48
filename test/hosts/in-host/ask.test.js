import assert from "node:assert/strict";
import { test } from "node:test";
import { CLI } from "../support/world.js";
import { claudeHost } from "./claude-host.js";
import { converseWithServer, opencodeHost } from "./opencode-host.js";
import { setStage } from "./stage.js";

const QUESTION = "Why is it paused, é $(date) @README.md?";
const ANSWER = "You paused it, at `a1`.\n\n- Nothing is lost: 2*3*4.";

async function askAboutPaused(t, host, converse) {
  const asked = [];
  const isGuide = (request) => request.raw.includes("[DISPATCH → cs-scientist-guide]");
  const stage = await setStage(t, { ...host, isAgent: isGuide }, { agent: (request) => asked.push(request) && ANSWER });
  const cli = (...args) => stage.world.run(process.execPath, [CLI, ...args]);
  await cli("start", "learn", "How do caches expire?");
  await cli("pause");
  const conversation = await converse(stage.world);
  const { reply } = await conversation.say(`/cs-scientist ask ${QUESTION}`);
  await conversation.close?.();
  assert.ok(reply.includes(ANSWER), reply);
  assert.ok(host.handoffOf(asked[0]).includes(`QUESTION: ${QUESTION}`));
  assert.deepEqual([asked.length, asked[0].tools], [1, []]);
  assert.match(stage.sessionFile("session_state.json"), /Paused: the user asked/);
  return { stage, cli, asked };
}

test("Claude Code answers a question about a paused session, in a conversation and from a terminal", async (t) => {
  const { stage, cli, asked } = await askAboutPaused(t, claudeHost, claudeHost.converse);
  assert.ok(!stage.isBound());
  const { code, stdout, stderr } = await cli("ask", QUESTION, "--model", "claude-haiku-4-5");
  assert.deepEqual([code, stdout], [0, `${ANSWER}\n`], stderr);
  assert.deepEqual([asked[1].tools, JSON.parse(asked[1].raw).model], [[], "claude-haiku-4-5"]);
  assert.equal((await cli("verify")).code, 0);
});

test("opencode answers a question about a paused session", (t) => askAboutPaused(t, opencodeHost, converseWithServer));
