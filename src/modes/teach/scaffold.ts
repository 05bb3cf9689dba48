import { gateSteps } from "../../engine/gate.ts";
import { kept } from "../../engine/memory.ts";
import { type Steps, worker } from "../../engine/mode.ts";
import { isQuick } from "../../engine/turn.ts";
import { knowledge, superseded } from "../../engine/views.ts";
import { citationOf, isOutside, unitProblems } from "./course/index.ts";
import { conceptsShown, studentShown, subject, unitsShown } from "./documents.ts";
import { unagreed } from "./intake.ts";
import { referenceText } from "./lesson/index.ts";
import { keepJson, type Memory, ROLE, stored, type TeachScene, type TeachTurn, textsOf } from "./memory.ts";
import { Scaffolded } from "./results.ts";

const CRITERIA = [
  "The first unit starts from what the student knows, and each later one from that or from an earlier unit.",
  "A student who can do what each unit leads to can do the objective. The units are an outline: their text and exercises come later.",
];

export const scaffoldSteps: Steps<Memory> = {
  // The map is drawn with the concepts, to spare the student a wait, and has passed its checks by now.
  map: {
    kind: "decide",
    phase: "MAP",
    decide(turn) {
      recordConcepts(turn);
      return "drawn";
    },
    routes: { drawn: "scaffold" },
  },
  scaffold: worker<Memory, Scaffolded>({
    title: "Planning the lesson",
    phase: "SCAFFOLD",
    role: ROLE,
    template: "teach/scaffold",
    data: (scene) => ({ student: studentShown(scene), concepts: conceptsShown(scene), most: mostUnits(scene) }),
    result: Scaffolded,
    check(scene, { units }) {
      const { concepts, map } = stored(scene, "plan");
      const most = mostUnits(scene);
      const outside = concepts.filter(
        (each) => isOutside(each) && units.some((unit) => unit.concepts.includes(each.id)),
      );
      return [
        ...(units.length > most ? [`Expected at most ${most} units, found ${units.length}. Join some.`] : []),
        ...unitProblems({ concepts, map, units }),
        ...unagreed(scene, outside).map(({ id }) => `${id} is outside the sources and not agreed to. Leave it out.`),
      ];
    },
    accept(turn, { units }) {
      keepJson(turn, "units", units);
      return "written";
    },
    routes: { written: "scaffold.review" },
  }),
  ...gateSteps<Memory>("scaffold.review", {
    subject: "the lesson's plan",
    id: "GATE_2_TEACH",
    phase: "SCAFFOLD",
    criteria: () => CRITERIA,
    artifacts: (scene) => [kept(scene, "units")],
    show: (scene) => [studentShown(scene), conceptsShown(scene), unitsShown(scene)].join("\n\n"),
    domain: subject,
    author: "scaffold",
    onward: "lesson",
  }),
};

function mostUnits(scene: TeachScene): number {
  return isQuick(scene) ? 3 : 8;
}

function recordConcepts(turn: TeachTurn): void {
  const texts = textsOf(turn);
  const entries = stored(turn, "plan").concepts.map((concept, at) => {
    const citation = citationOf(concept, texts);
    const source = citation ? referenceText(citation) : "not in the student's sources";
    const text = `${concept.name}: ${concept.summary} — Source: ${source}`;
    return { id: `K${at + 1}`, section: "Concepts", tag: concept.tag, text };
  });
  const gone = knowledge(turn).filter(({ id }) => !entries.some((entry) => entry.id === id));
  turn.know([...entries, ...gone.map(superseded)]);
}
