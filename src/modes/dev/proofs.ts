// A requirement is proved by a test or command that names it and was seen to pass. No model has a say in that afterwards.
import { jsonAt } from "../../engine/memory.ts";
import { matches } from "../../evidence/tests/judge.ts";
import { runIn } from "./bench.ts";
import type { Red } from "./implement.ts";
import { type DevScene, present, scopeOf, tasksOf } from "./memory.ts";
import type { Task } from "./results.ts";

export interface Proven {
  id: string;
  text: string;
  /** What the runtime saw pass. */
  proofs: string[];
  /** What the person is to check, or has checked. That verifies nothing. */
  byPerson: string[];
}

/** The planned tests that name a requirement: in their list, in their own name, or by being of a task that has no other. */
export function testsFor(tasks: Task[], id: string): string[] {
  return tasks.flatMap((task) =>
    task.tests.flatMap(({ name, requirements = [] }) => {
      const inName = task.requirements.filter(
        (each) =>
          /\D/.test(each) &&
          name
            .toLowerCase()
            .split(/[^\p{L}\p{N}]+/u)
            .includes(each.toLowerCase()),
      );
      const named = [requirements, inName, task.requirements.length === 1 ? task.requirements : []].find(
        (list) => list.length > 0,
      );
      return named?.includes(id) ? name : [];
    }),
  );
}

/** The verifier's commands and criteria that name a requirement. A sole one with no test is what all the checks are for. */
export function checksFor(scene: DevScene, id: string): string[] {
  const { requirements, verifier } = scopeOf(scene);
  const tasks = scene.memory.plan ? tasksOf(scene).filter((task) => task.requirements.includes(id)) : [];
  const named = requirements.find((each) => each.id === id)?.checked_by;
  // The whole suite passed before, too. That shows only that a behaviour is unchanged.
  if (named) return named !== verifier.test || tasks.every((task) => task.no_new_behaviour) ? [named] : [];
  const isSole = requirements.length === 1 && testsFor(tasks, id).length === 0;
  const failed = (command: string): boolean => !scene.memory.origin || runIn(scene, "origin", command)?.exitCode !== 0;
  // A test command that lists no tests is one more check.
  const first = scene.memory.origin && runIn(scene, "origin", verifier.test);
  const checks = present(...verifier.checks, first && !first.format ? verifier.test : null);
  return isSole ? [...checks.filter(failed), ...verifier.by_person] : [];
}

/** The requirements for which the plan has nothing that could prove them. */
export function unprovable(scene: DevScene): string[] {
  const ids = scopeOf(scene).requirements.map(({ id }) => id);
  return ids.filter((id) => testsFor(tasksOf(scene), id).length + checksFor(scene, id).length === 0);
}

export function provenRequirements(scene: DevScene): Proven[] {
  const { requirements, verifier } = scopeOf(scene);
  const passed = passedTests(scene);
  return requirements.map(({ id, text }) => {
    const checks = checksFor(scene, id);
    const commands = checks.filter((command) => runIn(scene, "verified", command)?.exitCode === 0);
    const proofs = present(...testsFor(tasksOf(scene), id).filter(passed), ...commands);
    return { id, text, proofs, byPerson: checks.filter((each) => verifier.by_person.includes(each)) };
  });
}

/** With no report, a test has passed if it was seen to fail by name and the command now exits with 0. */
function passedTests(scene: DevScene): (name: string) => boolean {
  const run = runIn(scene, "verified", scopeOf(scene).verifier.test);
  if (run?.format) return (name) => run.tests.some((test) => test.status === "passed" && matches(test, name));
  const reds = run?.exitCode === 0 ? scene.memory.reds.map((ref) => jsonAt<Red>(scene, ref)) : [];
  return (name) =>
    reds.some(({ failed, unconfirmed }) => failed.includes(name) && unconfirmed?.includes(name) === false);
}
