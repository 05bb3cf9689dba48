import type { Checked } from "cs-scientist/evidence";
import { type Badge, badge, type Commit, type Stored } from "cs-scientist/mode";
import { runLine } from "./record.ts";
import { type DevContext, scopeOf, tasksOf } from "./state.ts";

interface Observation {
  action: string;
  step: string;
  task: number;
  facts: Stored<Checked>;
}

export default function panel(context: DevContext, commits: Commit[]): object {
  const { plan, scope, task: done, verified } = context.state;
  const seen = observations(commits).map((each) => ({ ...each, ...outcomeOf(context, each) }));
  const tasks = (plan ? tasksOf(context) : []).map(({ id, title, tests, no_new_behaviour }, at) => {
    const tries = seen.filter(({ task }) => task === at);
    return {
      number: at + 1,
      id,
      title,
      tests,
      untested: tests.length === 0 && no_new_behaviour,
      badges: standing(context, at, tries),
      tries,
    };
  });
  return {
    problem: scope && scopeOf(context).problem,
    tasks,
    done,
    verified: verified && runsOf(context, context.json(verified)),
  };
}

/** The state holds neither greens nor failed tries, so they come from the journal, since the tasks last started over. */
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

function outcomeOf(context: DevContext, { step, facts }: Observation) {
  const seen = context.json(facts);
  const { problems } = seen;
  const shown = problems.length === 0 && seen.runs.length > 0;
  const colour = step === "red" ? badge("fail", "red") : badge("pass", "green");
  const result = shown ? colour : badge("pending", problems.length > 0 ? `not ${step}` : "nothing to run");
  return { shown, badge: result, problems, runs: runsOf(context, seen) };
}

function runsOf(context: DevContext, { runs }: Checked): object[] {
  return runs.map((run) => ({ command: run.command, result: runLine(context, run), output: run.output.trim() }));
}

function standing({ state, session }: DevContext, at: number, tries: { shown: boolean; badge: Badge }[]): Badge[] {
  const colours = [...new Map(tries.filter(({ shown }) => shown).map(({ badge }) => [badge.text, badge])).values()];
  if (at < state.task) return colours.length > 0 ? colours : [badge("pending", "written, with no tests run")];
  const begun = at === state.task && (tries.length > 0 || session.phase === "IMPLEMENT");
  if (!begun) return [badge("pending", "not started")];
  return [...colours, badge("pending", session.outcome ? "not finished" : "in progress")];
}
