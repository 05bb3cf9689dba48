// A requirement is proved by a test or command that names it and was seen to pass. No model has a say in that afterwards.
import { isJudgedByCheck, matches, type Task } from "cs-scientist/evidence";
import { runIn } from "./project.ts";
import { type DevContext, distinct, scopeOf, tasksOf } from "./state.ts";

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
      const words = name.toLowerCase().split(/[^\p{L}\p{N}]+/u);
      const inName = task.requirements.filter((each) => /\D/.test(each) && words.includes(each.toLowerCase()));
      const sole = task.requirements.length === 1 ? task.requirements : [];
      const named = [requirements, inName, sole].find((list) => list.length > 0);
      return named?.includes(id) ? name : [];
    }),
  );
}

/** The verifier's commands and criteria that name a requirement. A sole one with no test is what all the checks are for. */
export function checksFor(context: DevContext, id: string): string[] {
  const { requirements, verifier } = scopeOf(context);
  const tasks = context.state.plan ? tasksOf(context).filter((task) => task.requirements.includes(id)) : [];
  const named = requirements.find((each) => each.id === id)?.checked_by;
  // The whole suite passed before, too. That shows only that a behaviour is unchanged.
  if (named) return named !== verifier.test || tasks.every((task) => task.no_new_behaviour) ? [named] : [];
  const isSole = requirements.length === 1 && testsFor(tasks, id).length === 0;
  const failed = (command: string): boolean =>
    !context.state.origin || runIn(context, "origin", command)?.exitCode !== 0;
  // A test command that lists no tests is one more check.
  const first = context.state.origin && runIn(context, "origin", verifier.test);
  const checks = distinct(...verifier.checks, first && !first.format ? verifier.test : null);
  return isSole ? [...checks.filter(failed), ...verifier.by_person] : [];
}

/** The requirements for which the plan has nothing that could prove them. */
export function unprovable(context: DevContext): string[] {
  const ids = scopeOf(context).requirements.map(({ id }) => id);
  return ids.filter((id) => testsFor(tasksOf(context), id).length + checksFor(context, id).length === 0);
}

export function provenRequirements(context: DevContext): Proven[] {
  const { requirements, verifier } = scopeOf(context);
  const passed = passedTests(context);
  return requirements.map(({ id, text }) => {
    const checks = checksFor(context, id);
    const commands = checks.filter((command) => runIn(context, "verified", command)?.exitCode === 0);
    const proofs = distinct(...testsFor(tasksOf(context), id).filter(passed), ...commands);
    return { id, text, proofs, byPerson: checks.filter((each) => verifier.by_person.includes(each)) };
  });
}

/** With no report, a test has passed if it was seen to fail by name, and its command has been accepted as green since. */
function passedTests(context: DevContext): (name: string) => boolean {
  const scope = scopeOf(context);
  const reds = context.state.reds.map((ref) => context.json(ref));
  return (name) => {
    const task = tasksOf(context).findLast(({ tests }) => tests.some((test) => test.name === name));
    const run = runIn(context, "verified", task && isJudgedByCheck(task, scope) ? task.command : scope.verifier.test);
    if (run?.format) return run.tests.some((test) => test.status === "passed" && matches(test, name));
    return (
      Boolean(run) &&
      reds.some(({ failed, unconfirmed }) => failed.includes(name) && unconfirmed?.includes(name) === false)
    );
  };
}
