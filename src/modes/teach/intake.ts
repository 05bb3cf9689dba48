import { gateSteps } from "../../engine/gate.ts";
import { kept } from "../../engine/memory.ts";
import { type Steps, worker } from "../../engine/mode.ts";
import { isQuick } from "../../engine/turn.ts";
import { userSaid } from "../../engine/user-words.ts";
import { oneLine, visible } from "../../protocol/text.ts";
import { type Concept, conceptProblems, isOutside, mapProblems, routeOf } from "./course/index.ts";
import { conceptsShown, interviewShown, pagesShown, SURVEY_BYTES, studentShown, subject } from "./documents.ts";
import { keepJson, listed, type Memory, ROLE, stored, type TeachScene, type TeachTurn, textsOf } from "./memory.ts";
import { type Plan, Planned } from "./results.ts";
import { PASTE_CHARACTERS, takeLocations, takeMentions, takePaste } from "./sources.ts";
import { stop, wordOf } from "./words.ts";

const CRITERIA = [
  "The objective is a capability that an exercise could measure, not a topic or a feeling, and it serves what the student asked for.",
  "The concepts on the route, with their quotes, suffice to reach the objective. The runtime has found each quote in the sources. The student has agreed to any prerequisite that is marked as outside them.",
  "The gap between the student's level and the objective can be bridged by that route. A level that was assumed is fine if it is modest.",
];

export const intakeSteps: Steps<Memory> = {
  intake: worker<Memory, Planned>({
    title: "Working out your goal from your sources",
    phase: "INTAKE",
    role: ROLE,
    template: "teach/intake",
    data: (scene) => ({
      interview: interviewShown(scene),
      pages: pagesShown(scene, interviewShown(scene), SURVEY_BYTES),
      size: isQuick(scene) ? "3 to 6" : "5 to 14",
      sourcesOnly: scene.memory.sourcesOnly,
    }),
    result: Planned,
    check(scene, { plan, question }) {
      if (!plan && leftToTutor(scene)) return ["The student left the choice to you. Give a plan, and no question."];
      if (!plan) return question ? [] : ["Give a plan, or else a question for the student."];
      if (question) return ["Give a plan or a question, not both."];
      const problems = [...conceptProblems(plan.concepts, textsOf(scene)), ...mapProblems(plan.map, plan.concepts)];
      const refused = scene.memory.sourcesOnly ? outsiders(plan) : [];
      return [...problems, ...refused.map(({ id }) => `${id} is outside the sources, which the student refused.`)];
    },
    accept(turn, { plan, question }) {
      if (!plan) {
        say(turn, "tutor", question ?? "");
        return "ask";
      }
      keepJson(turn, "plan", plan);
      return unagreed(turn).length > 0 ? "consent" : "written";
    },
    routes: { ask: "intake.ask", consent: "intake.consent", written: "intake.review" },
  }),
  "intake.ask": {
    kind: "ask",
    phase: "INTAKE",
    gateId: "OBJECTIVE",
    template: "teach/objective",
    data: (scene) => ({ question: stored(scene, "interview").at(-1)?.text }),
    accept(turn, answer, { prompt }) {
      if (wordOf(answer) === "stop") return stop(turn, "before the lesson began");
      say(turn, "student", answer);
      // A plain word is an answer here, even if a folder has that name.
      if (wordOf(answer) || (/[./\\]/.test(answer) && takeLocations(turn, answer))) return "answered";
      userSaid(turn, "The student's answer", answer, prompt);
      if (!(answer.length >= PASTE_CHARACTERS && takePaste(turn, answer))) takeMentions(turn, answer);
      return "answered";
    },
    routes: { answered: "sources", stop: "intake.ask" },
  },
  "intake.consent": {
    kind: "ask",
    phase: "INTAKE",
    gateId: "CONSENT",
    template: "teach/consent",
    data: (scene) => ({
      concepts: unagreed(scene).map(({ name, summary }) => visible(oneLine(`${name}: ${summary}`))),
    }),
    options: ["yes", "no", "stop"],
    accept(turn, choice) {
      if (choice === "stop") return stop(turn, "before the lesson began");
      if (choice === "no") turn.remember("sourcesOnly", true);
      else keepJson(turn, "allowed", [...listed(turn, "allowed"), ...unagreed(turn).map(({ name }) => name)]);
      return choice;
    },
    routes: { yes: "intake.review", no: "intake", stop: "intake.consent" },
  },
  ...gateSteps<Memory>("intake.review", {
    subject: "the goal",
    id: "GATE_1_TEACH",
    phase: "INTAKE",
    criteria: () => CRITERIA,
    artifacts: (scene) => [kept(scene, "plan")],
    show: (scene) => [interviewShown(scene), studentShown(scene), conceptsShown(scene, { quotes: true })].join("\n\n"),
    domain: subject,
    author: "intake",
    onward: "map",
  }),
};

function say(turn: TeachTurn, who: "student" | "tutor", text: string): void {
  keepJson(turn, "interview", [...stored(turn, "interview"), { who, text }]);
}

function leftToTutor(scene: TeachScene): boolean {
  const last = stored(scene, "interview").slice(1).at(-1);
  return last?.who === "student" && wordOf(last.text) !== undefined;
}

function outsiders({ concepts, map }: Plan): Concept[] {
  const route = routeOf(map);
  return concepts.filter((concept) => isOutside(concept) && route.includes(concept.id));
}

export function unagreed(scene: TeachScene, concepts = outsiders(stored(scene, "plan"))): Concept[] {
  const allowed = listed(scene, "allowed");
  return concepts.filter(({ name }) => !allowed.includes(name));
}
