// A lesson at its last question, whose outcome will name a concept that Markdown would alter.
import { lesson } from "../modes/teach-session.js";
import { EXERCISES, student } from "./teach-agent.js";

const NAME = "__init__ 2*3*4 <b> `x` [y](z) é";
export const BRACKETS = `(unverified, skipped: "${NAME}"; mastered: "Pairs", "Break-even")`;

export async function mixedLesson() {
  const session = await lesson();
  await session.runTo("intake");
  await session.step(({ result }) => Object.assign(result.plan.concepts[0], { name: NAME }));
  await session.study("closing", student({ answers: { [EXERCISES[6].prompt]: "skip" } }));
  return session;
}
