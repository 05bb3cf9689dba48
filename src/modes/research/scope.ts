import { gateSteps } from "../../engine/gate.ts";
import { kept } from "../../engine/memory.ts";
import { type Steps, worker } from "../../engine/mode.ts";
import { isQuick } from "../../engine/turn.ts";
import { domain, givenText, requestText, scopeText } from "./documents.ts";
import { keepJson, type Memory, type ResearchScene, type ResearchTurn, ROLE } from "./memory.ts";
import { quotaOf } from "./quota.ts";
import { type Angle, Decomposed, Scoped } from "./results.ts";

const LEVELS = [
  "A formal check",
  "An automated test",
  "A reproducible measurement, or three independent sources",
  "A person, with written criteria",
];

const CRITERIA = [
  "The question is the one that the user asked, and the truth criterion could come out against it. For a survey, the criterion instead says what must be covered, in a way that can be checked.",
  "The truth criterion is external and binary: sources or a measurement settle it, not the author's opinion. The details of an experiment come later.",
  "The bounds are explicit: what is in scope and what is out.",
];

export const scopeSteps: Steps<Memory> = {
  scope: worker<Memory, Scoped>({
    title: "Pinning down the question",
    phase: "SCOPE",
    role: ROLE,
    template: "research/scope",
    data: (scene) => ({
      request: requestText(scene),
      given: givenText(scene),
      angles: isQuick(scene) && anglesGuide(scene),
    }),
    result: Scoped,
    check: (scene, { scope, angles }) => [
      ...(scope.verifier_level === 5
        ? ["Level 5, self-assessment, is no verifier. Give a criterion that sources or a measurement can settle."]
        : []),
      ...(isQuick(scene) ? angleProblems(scene, angles) : []),
    ],
    accept(turn, { scope, angles }) {
      const level = scope.verifier_level;
      keepJson(turn, "scope", scope);
      turn.emit({ type: "verifier_declared", verifier: `${LEVELS[level - 1]} (level ${level})` });
      if (isQuick(turn)) setAngles(turn, angles);
      else turn.remember("angles", null);
      return "written";
    },
    routes: { written: "scope.review" },
  }),
  ...gateSteps<Memory>("scope.review", {
    subject: "the question",
    id: "GATE_1",
    phase: "SCOPE",
    criteria: () => CRITERIA,
    artifacts: (scene) => [kept(scene, "scope")],
    show: scopeText,
    domain,
    author: "scope",
    onward: "scoped",
  }),

  scoped: {
    kind: "decide",
    phase: "DECOMPOSE",
    decide: (turn) => (turn.memory.angles ? "retrieve" : "decompose"),
    routes: { retrieve: "retrieve", decompose: "decompose" },
  },
  decompose: worker<Memory, { angles: Angle[] }>({
    title: "Planning the search",
    phase: "DECOMPOSE",
    role: ROLE,
    template: "research/decompose",
    data: (scene) => ({ scope: scopeText(scene), given: givenText(scene), angles: anglesGuide(scene) }),
    result: Decomposed,
    check: (scene, { angles }) => angleProblems(scene, angles),
    accept(turn, { angles }) {
      setAngles(turn, angles);
      return "written";
    },
    routes: { written: "retrieve" },
  }),
};

function anglesGuide(scene: ResearchScene): string {
  return scene.world.render("research/angles-guide", { count: angleCount(scene) });
}

function angleCount(scene: ResearchScene): string {
  return [...new Set(quotaOf(scene).angles)].join(" to ");
}

function angleProblems(scene: ResearchScene, angles: Angle[]): string[] {
  const [fewest, most] = quotaOf(scene).angles;
  const distinct = new Set(angles.map(({ title }) => title.toLowerCase())).size;
  if (distinct < angles.length) return ["Two angles have the same title. Make each ask something of its own."];
  return distinct < fewest || distinct > most ? [`Expected ${angleCount(scene)} angles, found ${distinct}.`] : [];
}

function setAngles(turn: ResearchTurn, angles: Angle[]): void {
  keepJson(turn, "angles", angles);
  turn.remember("errand", "angles");
}
