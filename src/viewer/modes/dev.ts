import { jsonAt } from "../../engine/memory.ts";
import { isFinished } from "../../engine/state.ts";
import type { Seen } from "../../modes/dev/bench.ts";
import { type DevScene, scopeOf, tasksOf } from "../../modes/dev/memory.ts";
import { runLine } from "../../modes/dev/record.ts";
import type { Ref } from "../../protocol/action.ts";
import type { Commit } from "../../protocol/events.ts";
import { type Badge, fail, pass, pending } from "./badge.ts";

interface Observation {
  action: string;
  step: string;
  task: number;
  facts: Ref;
}

export function devPanel(scene: DevScene, commits: Commit[]): object {
  const { plan, scope, task: done, verified } = scene.memory;
  const seen = observations(commits).map((each) => ({ ...each, ...outcomeOf(scene, each) }));
  const tasks = (plan ? tasksOf(scene) : []).map(({ id, title, tests, no_new_behaviour }, at) => {
    const tries = seen.filter(({ task }) => task === at);
    return {
      number: at + 1,
      id,
      title,
      tests,
      untested: tests.length === 0 && no_new_behaviour,
      badges: standing(scene, at, tries),
      tries,
    };
  });
  return {
    problem: scope && scopeOf(scene).problem,
    tasks,
    done,
    verified: verified && runsOf(scene, jsonAt(scene, verified)),
  };
}

/** Memory holds neither greens nor failed tries, so they come from the journal, since the tasks last started over. */
function observations(commits: Commit[]): Observation[] {
  const steps = new Map<string, string>();
  let found: Observation[] = [];
  let task = 0;
  for (const event of commits.flatMap(({ events }) => events)) {
    if (event.type === "action_opened") steps.set(event.action.id, event.action.step);
    if (event.type === "remembered" && event.key === "task") {
      task = Number(event.value);
      if (task === 0) found = [];
    }
    if (event.type !== "facts_recorded") continue;
    const step = steps.get(event.id);
    if (step === "red" || step === "green") found.push({ action: event.id, step, task, facts: event.facts });
  }
  return found;
}

function outcomeOf(scene: DevScene, { step, facts }: Observation) {
  const seen = jsonAt<Seen>(scene, facts);
  const { problems } = seen;
  const shown = problems.length === 0 && seen.runs.length > 0;
  const colour = step === "red" ? fail("red") : pass("green");
  const badge = shown ? colour : pending(problems.length > 0 ? `not ${step}` : "nothing to run");
  return { shown, badge, problems, runs: runsOf(scene, seen) };
}

function runsOf(scene: DevScene, { runs }: Seen): object[] {
  return runs.map((run) => ({ command: run.command, result: runLine(scene, run), output: run.output.trim() }));
}

function standing({ memory, state }: DevScene, at: number, tries: { shown: boolean; badge: Badge }[]): Badge[] {
  const colours = [...new Map(tries.filter(({ shown }) => shown).map(({ badge }) => [badge.text, badge])).values()];
  if (at < memory.task) return colours.length > 0 ? colours : [pending("written, with no tests run")];
  const begun = at === memory.task && (tries.length > 0 || state.phase === "IMPLEMENT");
  if (!begun) return [pending("not started")];
  return [...colours, pending(isFinished(state) ? "not finished" : "in progress")];
}
