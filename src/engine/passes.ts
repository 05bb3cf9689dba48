// A pass says nothing of other work than it was given for. What it does not cover at the end, the outcome admits.
// A gate that names its own `artifacts` leaves that to its mode.
import type { AnyStep, StepOf } from "../mode/steps.ts";
import { hashOf } from "../protocol/hash.ts";
import { sessionPath } from "../protocol/paths.ts";
import { firstFew } from "../protocol/text.ts";
import { setCaveat } from "./lifecycle.ts";
import { gateIdOf } from "./names.ts";
import { mayEdit } from "./steps/agent.ts";
import { partsOf } from "./steps/work.ts";
import type { Scene, Turn } from "./turn.ts";

type Check = StepOf<"gate" | "run">;

interface Pass {
  /** A hash of each thing that it was given for, by what the outcome calls that. */
  work: Record<string, string>;
  /** Of the project's files, if it was given for those. */
  project: string | null;
  /** What of the work a gate's critic could not see. */
  unseen: string;
}

const PROJECT = "the project";

export function recordPass(turn: Turn, name: string, step: Check): void {
  if (!isCheck(step)) return;
  // A command that runs before any agent gathers input.
  const isOfProject = step.kind === "gate" ? judgesEdits(turn, step) : turn.state.calls > 0;
  const pass: Pass = {
    work: workOf(turn, step),
    project: isOfProject ? projectHash(turn) : null,
    unseen: step.kind === "gate" && !step.show ? firstFew(unseenBy(turn, step), 3) : "",
  };
  turn.emit({ type: "remembered", key: `${name} passed`, value: pass });
}

export function admitOutdatedPasses(turn: Turn): void {
  const { results, fanOuts, caveats, gates } = turn.state;
  for (const [name, step] of Object.entries(turn.mode.definition.steps)) {
    if (!isCheck(step) || !(name in results || name in fanOuts)) continue;
    if (caveats[(step.kind === "gate" && step.standsInFor) || name]) continue;
    const pass = turn.state.memory[`${name} passed`] as Pass | undefined;
    const changed = pass && changedSince(turn, step, pass);
    if (step.kind === "run") {
      if (changed) setCaveat(turn, name, `${changed} changed after ${name} ran`);
      continue;
    }
    const gate = gateIdOf(name, step);
    if (!pass || (gates[gate] ?? "pass") !== "pass") setCaveat(turn, name, `${gate} has not passed the final work`);
    else if (changed) {
      turn.emit({ type: "gate_changed", gate, status: "pending" });
      setCaveat(turn, name, `${changed} changed after ${gate} passed`);
    } else if (pass.unseen) setCaveat(turn, name, `${gate} was not shown ${pass.unseen}`);
  }
}

function isCheck(step: AnyStep): step is Check {
  return step.kind === "gate" ? !step.artifacts && !step.advisory : step.kind === "run" && !step.mayFail;
}

function changedSince(turn: Turn, step: Check, { work, project }: Pass): string | undefined {
  const now = workOf(turn, step);
  const changed = Object.keys({ ...work, ...now }).find((what) => work[what] !== now[what]);
  if (changed || !project) return changed;
  const isAboutToChange = turn.outputs.some(({ path }) => !path.startsWith(sessionPath(turn.state.id, "")));
  return isAboutToChange || project !== projectHash(turn) ? PROJECT : undefined;
}

function workOf(scene: Scene, step: Check): Pass["work"] {
  const { steps } = scene.mode.definition;
  const edits = Object.entries(scene.state.results).filter(([slot]) => isEditor(steps[slot.split("/")[0] ?? ""]));
  const parts = step.kind === "gate" ? partsOf(scene, step).filter(({ kind }) => kind !== "facts") : [];
  return {
    ...Object.fromEntries(parts.map(({ title, file }) => [title, file.hash])),
    ...((step.kind === "run" || judgesEdits(scene, step)) && { [PROJECT]: hashOf(JSON.stringify(edits)) }),
  };
}

/** Output that was cut, and edited files that only their author's report may name, as `git diff` leaves out new ones. */
function unseenBy(scene: Scene, gate: StepOf<"gate">): string[] {
  const parts = partsOf(scene, gate).filter(({ kind }) => kind !== "result");
  const cut = parts.filter(({ kind, text }) => kind === "facts" && /^\[\.{3} \d+ bytes cut \.{3}\]$/m.test(text));
  const isShown = (path: string): boolean => parts.some(({ title, text }) => title === path || text.includes(path));
  const since = Date.parse(scene.state.startedAt);
  const edited = judgesEdits(scene, gate) ? scene.world.listing().filter(({ modified }) => modified > since) : [];
  return [
    ...cut.map(({ title }) => `all the output of ${title}`),
    ...edited.map(({ path }) => path).filter((path) => !isShown(path)),
  ];
}

function judgesEdits({ mode }: Scene, { judges }: StepOf<"gate">): boolean {
  return [judges].flat().some((name) => isEditor(mode.definition.steps[name]));
}

function isEditor(step: AnyStep | undefined): boolean {
  return (step?.kind === "agent" || step?.kind === "evaluator") && mayEdit(step);
}

function projectHash({ world }: Scene): string {
  return hashOf(JSON.stringify(world.listing()));
}
