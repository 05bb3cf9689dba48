import type { AskStep, Steps } from "../../engine/mode.ts";
import { sessionPath } from "../../protocol/paths.ts";
import { cardsTsv, type Lesson, lessonText, outcomeOf } from "./lesson/index.ts";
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
  closing: closing((scene) => {
    const outcome = outcomeOf(practiceOf(scene));
    return { feedback: feedbackShown(scene), mastered: outcome === "mastered", notYet: outcome === "not yet" };
  }),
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

function answersShown(scene: TeachScene): string {
  return answered(scene)
    .map(({ prompt, answer, passed, feedback }) => JSON.stringify({ prompt, answer, passed, feedback }))
    .join("\n");
}

function finish(turn: TeachTurn): string {
  const { id, actionCount, topic } = turn.state;
  const { exercises, attempts } = practiceOf(turn);
  const lesson: Lesson = {
    ...courseOf(turn),
    topic,
    objective: stored(turn, "plan").objective,
    sources: textsOf(turn),
    explanations: listed(turn, "explanations"),
    exercises,
    attempts,
    ended: true,
  };
  const path = sessionPath(id, "lesson.md");
  turn.emit({ type: "caveat_changed", key: "mastery", text: outcomeOf(lesson) });
  turn.publish(sessionPath(id, "cards.tsv"), cardsTsv(lesson), `a${actionCount}`);
  turn.publish(path, lessonText(lesson, turn.world.render), `a${actionCount}`);
  return path;
}
