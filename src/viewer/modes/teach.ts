import { isFinished } from "../../engine/state.ts";
import { type Concept, isMisconception, isOutside, needsOf, routeOf } from "../../modes/teach/course/index.ts";
import { type Mastery, masteryOf, outcomeOf } from "../../modes/teach/lesson/index.ts";
import { courseOf, practiceOf, stored, type TeachScene } from "../../modes/teach/memory.ts";
import { answered } from "../../modes/teach/practice.ts";
import { type Badge, fail, pass, pending } from "./badge.ts";
import { drawMap } from "./concept-map.ts";

export function teachPanel(scene: TeachScene): object {
  if (!scene.memory.plan) return { objective: null };
  const { objective, concepts, map } = stored(scene, "plan");
  const units = (scene.memory.units ? stored(scene, "units") : []).map((unit, at) => ({
    ...unit,
    badge: unitStanding(scene, at),
  }));
  const route = routeOf(map);
  // A lesson that was sent back keeps its old units until new ones are laid out.
  const { exercises } = practiceOf(scene);
  const mastery = exercises.length > 0 ? masteryOf({ ...courseOf(scene), ...practiceOf(scene) }) : [];
  const over = isFinished(scene.state) || scene.state.step.startsWith("closing");
  const standing = (concept: Concept): Badge => {
    if (isMisconception(concept)) return pending("misconception");
    const result = mastery.find(({ id }) => id === concept.id);
    if (result && (over || result.outcome !== "unverified")) return badgeOf(result.outcome);
    if (!route.includes(concept.id)) return map.known.includes(concept.id) ? pass("known") : pending("off the route");
    const taught = units.find((unit) => unit.concepts.includes(concept.id))?.badge;
    return isAnswered(scene, concept.id) ? pass("answered right") : (taught ?? pending("to come"));
  };
  const rows = concepts.map((concept) => ({
    ...concept,
    badge: standing(concept),
    goal: map.goals.includes(concept.id),
    onRoute: route.includes(concept.id),
    outside: isOutside(concept),
    needs: needsOf(map, concept.id),
    why: over && mastery.find(({ id }) => id === concept.id)?.why,
  }));
  return {
    objective,
    map: drawMap(rows.filter((row) => !isMisconception(row))),
    concepts: rows.map((row) => ({
      ...row,
      needs: row.needs.map((need) => concepts.find(({ id }) => id === need)?.name).join(", "),
    })),
    units,
    exercises: exercisesShown(scene),
    outcome: isFinished(scene.state) && badgeOf(mastery.length > 0 ? outcomeOf(mastery) : "unverified"),
  };
}

function unitStanding({ memory, state }: TeachScene, at: number): Badge {
  if (memory.skippedUnits.includes(at)) return pending("skipped");
  if (at < memory.unit) return pass("taught");
  return pending(at === memory.unit && state.phase === "EXPLAIN" && !isFinished(state) ? "being taught" : "to come");
}

function badgeOf(outcome: Mastery["outcome"]): Badge {
  return { mastered: pass, "not yet": fail, unverified: pending }[outcome](outcome);
}

function isAnswered(scene: TeachScene, concept: string): boolean {
  return answered(scene).some(({ concepts, passed }) => passed && concepts.includes(concept));
}

/** An exercise stays closed until it is answered, and a missed one's key until the end: its gap may be asked again. */
function exercisesShown(scene: TeachScene): object[] {
  const { exercises, skipped } = practiceOf(scene);
  const answers = answered(scene);
  return exercises
    .toSorted((a, b) => a.tier - b.tier)
    .map(({ id, tier }) => {
      const given = answers.findLast((each) => each.id === id);
      if (!given) return { id, tier, badge: pending(skipped.includes(id) ? "skipped" : "not answered") };
      const { prompt, answer, passed, feedback, key } = given;
      const badge = passed === null ? pending("not graded") : passed ? pass("right") : fail("missed");
      return { id, tier, badge, prompt, answer, feedback, key: (passed || scene.state.status === "completed") && key };
    });
}
