import { setCaveat } from "../../engine/lifecycle.ts";
import type { AskStep, Steps } from "../../engine/mode.ts";
import { sessionPath } from "../../protocol/paths.ts";
import type { KnowledgeEntry } from "../../protocol/records.ts";
import { oneLine, visible } from "../../protocol/text.ts";
import { GATE } from "./exercise-gate.ts";
import { cardsTsv, type Lesson, lessonText, type Mastery, masteryOf, outcomeOf, outcomeText } from "./lesson/index.ts";
import {
  courseOf,
  keepJson,
  listed,
  type Memory,
  practiceOf,
  stored,
  type TeachScene,
  type TeachTurn,
  textsOf,
} from "./memory.ts";
import { answered, feedbackShown } from "./practice.ts";
import { lastReply, replyStep } from "./reply.ts";
import { stop, wordOf } from "./words.ts";

export const documentSteps: Steps<Memory> = {
  closing: closing((scene) => ({ feedback: feedbackShown(scene), result: resultShown(scene) })),
  "closing.reply": replyStep("ITERATE", answersShown, "closing.more"),
  "closing.more": closing((scene) => ({ reply: lastReply(scene) })),
  end: { kind: "end", phase: "DOCUMENT", finish, routes: {} },
};

function closing(data: (scene: TeachScene) => object): AskStep<Memory> {
  return {
    kind: "ask",
    phase: "ITERATE",
    gateId: "CLOSING",
    template: "teach/closing",
    data,
    accept(turn, answer) {
      const word = wordOf(answer);
      if (word === "stop") return stop(turn, "after the exercises");
      if (word) return "finish";
      keepJson(turn, "said", answer);
      return "reply";
    },
    routes: { finish: "end", reply: "closing.reply", stop: "closing" },
  };
}

export function gist(scene: TeachScene): string[] {
  const mastery = masteryOf({ ...courseOf(scene), ...practiceOf(scene) });
  const lines = Object.entries({
    mastered: "Mastered",
    "not yet": "Not yet",
    unverified: "Not shown either way",
  }).flatMap(([standing, label]) => {
    const names = mastery.filter(({ outcome }) => outcome === standing).map(({ name }) => name);
    return names.length > 0 ? `${label}: ${names.join("; ")}` : [];
  });
  return [...lines, "Your flash cards are in cards.tsv, beside the lesson."];
}

function resultShown(scene: TeachScene): string {
  const mastery = masteryOf({ ...courseOf(scene), ...practiceOf(scene) });
  const concepts = mastery.map((each) => ({ ...each, name: visible(oneLine(each.name)) }));
  const mastered = outcomeOf(mastery) === "mastered";
  return scene.world.render("teach/result", { mastered, outcome: outcomeOf(mastery), concepts }).trim();
}

function answersShown(scene: TeachScene): string {
  const answers = answered(scene).map(({ prompt, answer, passed, feedback }) =>
    JSON.stringify({ prompt, answer, passed, feedback }),
  );
  return [...answers, resultShown(scene)].join("\n");
}

function finish(turn: TeachTurn): string {
  const { id, actionCount, topic } = turn.state;
  const { exercises, attempts, skipped } = practiceOf(turn);
  // A later pass lifts the gate's own caveat, while the overridden exercises stay in the lesson.
  const override = `override: ${GATE}`;
  if (exercises.some(({ overridden }) => overridden) && !Object.values(turn.state.caveats).includes(override))
    setCaveat(turn, "overridden exercises", override);
  const lesson: Lesson = {
    ...courseOf(turn),
    topic,
    objective: stored(turn, "plan").objective,
    sources: textsOf(turn),
    explanations: listed(turn, "explanations"),
    exercises,
    attempts,
    skipped,
    caveats: Object.values(turn.state.caveats),
    ended: true,
  };
  const path = sessionPath(id, "lesson.md");
  const mastery = masteryOf(lesson);
  setCaveat(turn, "mastery", outcomeText(mastery));
  turn.know(mastery.map(masteryEntry));
  turn.publish(sessionPath(id, "cards.tsv"), cardsTsv(lesson), `a${actionCount}`);
  turn.publish(path, lessonText(lesson, turn.world.render), `a${actionCount}`);
  return path;
}

function masteryEntry({ name, outcome, why, exercises }: Mastery, at: number): KnowledgeEntry {
  const text = `${name}: ${outcome}. ${why}${exercises.length > 0 ? ` (${exercises.join(", ")})` : ""}`;
  return { id: `M${at + 1}`, section: "Mastery", tag: outcome === "mastered" ? "LESSON" : "OPEN", text };
}
