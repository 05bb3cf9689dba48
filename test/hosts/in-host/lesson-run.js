import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { EXERCISES, NOTES, SOURCES, student, TOPIC, teachAgent } from "../../support/teach-agent.js";
import { put } from "../headless-calls.js";
import { setStage } from "./stage.js";

export const START_LESSON = `/cs-scientist teach ${TOPIC} --source ${NOTES} --depth quick`;

/** An answer that a shell, a file mention or Markdown would change. */
export const inLines = (answer) => `First, é $(date) @${NOTES}:\n\n  ${answer}\n- one\n- two`;

export function assertMastered(stage, shown, answer) {
  const state = stage.state();
  assert.equal(state.status, "completed");
  assert.match(readFileSync(join(stage.world.project, state.resultPath), "utf8"), /mastered/i);
  assert.ok(stage.handoffs.some(({ handoff }) => handoff.includes(JSON.stringify(answer))));
  for (const { key } of EXERCISES) assert.ok(!shown.includes(key), key);
  assert.equal(stage.mainRequests.length, 0);
}

export async function lessonRun(t, host) {
  const stage = await setStage(t, host, { act: teachAgent() });
  put(join(stage.world.project, NOTES), SOURCES[NOTES]);

  const first = await host.converse(stage.world);
  assert.match(await first.say(START_LESSON), /Unit 1 of 3/);
  await first.say("next");
  assert.match(await first.say("next"), /Unit 3 of 3/);
  assert.match(await first.say("stop"), /your place is kept\. Type \/cs-scientist resume/);
  assert.ok(!stage.isBound());

  const second = await host.converse(stage.world);
  const shown = [await second.say("/cs-scientist resume")];
  assert.match(shown[0], /Unit 3 of 3/);
  const answerTo = student();
  while (stage.state().status === "active") {
    assert.ok(shown.length < 15, shown.at(-1));
    const question = stage.sessionFile(stage.state().actions[0].prompt.path).trim();
    assert.ok(shown.at(-1).includes(question), `The question is shown word for word:\n${shown.at(-1)}`);
    const answer = answerTo(question);
    shown.push(await second.say(answer === "next" ? answer : inLines(answer)));
  }
  assert.match(shown.at(-1), /SUCCESS:/);
  assertMastered(stage, shown.join("\n"), inLines(EXERCISES[0].right));
}
