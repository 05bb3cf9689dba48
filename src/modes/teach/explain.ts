import { type AskStep, type Steps, worker } from "../../engine/mode.ts";
import { isQuick } from "../../engine/turn.ts";
import { plural } from "../../protocol/text.ts";
import { earlyMentions, explanationProblems } from "./course/index.ts";
import { conceptsShown, FOCUS_BYTES, pagesShown, queryFor, studentShown, unitsShown } from "./documents.ts";
import { courseOf, keepJson, listed, type Memory, ROLE, stored, type TeachScene, textsOf } from "./memory.ts";
import { lastReply, replyStep, talkShown, unitShown } from "./reply.ts";
import { Explained } from "./results.ts";
import { stop, wordOf } from "./words.ts";

export const explainSteps: Steps<Memory> = {
  lesson: {
    kind: "decide",
    phase: "EXPLAIN",
    decide(turn) {
      const { unit } = turn.memory;
      if (unit >= stored(turn, "units").length) return "done";
      return unit < listed(turn, "explanations").length ? "show" : "explain";
    },
    routes: { explain: "explain", show: "unit", done: "verify" },
  },
  explain: worker<Memory, Explained>({
    title: (scene) => `Preparing unit ${scene.memory.unit + 1}`,
    quiet: true,
    phase: "EXPLAIN",
    role: ROLE,
    template: "teach/explain",
    thread: ({ memory }) => `explain/${memory.unit}`,
    data(scene) {
      const indexes = batch(scene);
      const ids = stored(scene, "units").flatMap((unit, at) => (indexes.includes(at) ? unit.concepts : []));
      return {
        numbers: indexes.map((index) => index + 1).join(", "),
        student: studentShown(scene),
        concepts: conceptsShown(scene, { quotes: true }),
        units: unitsShown(scene),
        talk: talkShown(scene),
        pages: pagesShown(scene, queryFor(scene, ids), FOCUS_BYTES * Math.min(2, indexes.length)),
      };
    },
    result: Explained,
    check(scene, { explanations }) {
      const { length } = batch(scene);
      if (explanations.length !== length)
        return [`Expected ${plural(length, "explanation")}, found ${explanations.length}.`];
      const [course, texts] = [courseOf(scene), textsOf(scene)];
      const said = `${scene.state.topic}\n${talkShown(scene)}`;
      return explanations.flatMap((explanation, at) =>
        [
          ...explanationProblems(explanation, scene.memory.unit + at, course, texts),
          ...earlyMentions(explanation, scene.memory.unit + at, course, said),
        ].map((problem) => `explanations[${at}]: ${problem}`),
      );
    },
    accept(turn, { explanations }) {
      keepJson(turn, "explanations", [...listed(turn, "explanations"), ...explanations]);
      return "written";
    },
    routes: { written: "unit" },
  }),
  unit: inUnit((scene) => ({
    objective: scene.memory.unit === 0 && stored(scene, "plan").objective,
    text: unitShown(scene),
  })),
  "unit.reply": replyStep("EXPLAIN", unitShown, "unit.more"),
  "unit.more": inUnit((scene) => ({ reply: lastReply(scene) })),
};

function inUnit(data: (scene: TeachScene) => object): AskStep<Memory> {
  return {
    kind: "ask",
    phase: "EXPLAIN",
    gateId: "UNIT",
    template: "teach/unit",
    data: (scene) => ({ ...data(scene), last: scene.memory.unit + 1 === stored(scene, "units").length }),
    accept(turn, answer) {
      const { unit } = turn.memory;
      const word = wordOf(answer);
      if (word === "stop") return stop(turn, `in unit ${unit + 1}`);
      if (!word) {
        keepJson(turn, "said", answer);
        return "reply";
      }
      if (word === "skip") turn.append("skippedUnits", unit);
      turn.remember("unit", unit + 1);
      return "onward";
    },
    routes: { onward: "lesson", reply: "unit.reply", stop: "unit" },
  };
}

/** At `quick` all units are written at once, so that `next` needs no wait; otherwise each can follow the talk. */
function batch(scene: TeachScene): number[] {
  const { unit } = scene.memory;
  return isQuick(scene) ? [...stored(scene, "units").keys()].slice(unit) : [unit];
}
