import assert from "node:assert/strict";
import { test } from "node:test";
import { Turn } from "../../src/engine/turn.ts";
import { wordsForJudge, wordsForWorker } from "../../src/engine/user-words.ts";
import { MANUAL } from "../../src/protocol/action.ts";
import * as runtime from "../../src/runtime/index.ts";
import { worldOf } from "../../src/runtime/world.ts";
import { devSession } from "../modes/dev-session.js";
import { verdictFor } from "../support/learn-agent.js";
import { open } from "../support/project.js";

test("a hint and an answer reach every later worker and judge, in order, and the question reaches none", async () => {
  const session = await open();
  await runtime.hint(session.place, "Proxies only.");
  await session.step((work) =>
    Object.assign(work, { files: {}, result: { status: "needs_input", question: "Which?" } }),
  );
  await session.answer("Varnish, after all.");
  const roles = new Set();
  for (let action = await session.due(); action; action = await session.due()) {
    const prompt = await session.prompt();
    assert.match(prompt, /overrule the request[\s\S]*Proxies only\.[\s\S]*Which\?[\s\S]*Varnish, after all\./);
    assert.doesNotMatch(prompt, /MARKER-7f3a/);
    const failsOnce = action.agent_type === "cs-scientist-critic" && !roles.has(action.agent_type);
    roles.add(action.agent_type);
    await session.step((work) => failsOnce && Object.assign(work, { reply: verdictFor(prompt, "domain") }));
  }
  assert.equal(roles.size, 5);
});

test("a hint left while an agent runs is in the prompt of its next call", async () => {
  const session = await open();
  await runtime.claim(session.place, "a1", MANUAL);
  await runtime.hint(session.place, "Proxies only.");
  await runtime.fail(session.place, "a1", MANUAL, { reason: "threw" });
  assert.match(await session.prompt(), /Proxies only\./);
});

test("in a reopened session the bug comes after all that was said before", async () => {
  const session = await devSession({ depth: "quick" });
  await runtime.hint(session.place, "Round down.");
  await session.go();
  await runtime.bug(session.place, "It must round up.", MANUAL);
  await session.go("brief.review");
  assert.match(await session.prompt(), /FROM_THE_USER:[\s\S]*Round down\.[\s\S]*It must round up\.[\s\S]*\nGATE: /);
});

test("the request is added where a prompt lacks it, and a long one goes by its path or as an excerpt", async () => {
  const session = await open();
  const state = session.state();
  const asking = (text) => {
    const mode = { definition: { request: () => turn.store("request.md", text) }, context: () => ({}) };
    const turn = new Turn(state, state.updatedAt, worldOf(session.place, state.settings), mode);
    return turn;
  };
  assert.match(wordsForWorker(asking("Add a cache."), "A task"), /request\n\nAdd a cache\.$/);
  assert.equal(wordsForWorker(asking("Add a cache."), "Do this: Add a\ncache."), "");
  assert.deepEqual(wordsForJudge(asking("Add a cache."), { ARTIFACT: "Add a cache." }), {});

  const long = asking(`First. ${"Filler. ".repeat(5000)}Last.`);
  assert.match(wordsForWorker(long, ""), /Read all of it in `\.cs-scientist\/\S+\/request\.md`\.$/);
  const { FROM_THE_USER: excerpt } = wordsForJudge(long, {});
  assert.match(excerpt, /First\.[\s\S]*characters are cut here[\s\S]*Last\./);
  assert.ok(excerpt.length < 17_000);
});
