// A job is a session of a checked skill, in which the conversation's own model is the agent.
import { lstatSync } from "node:fs";
import { basename, join } from "node:path";
import { dueActions } from "../../engine/actions.ts";
import { withdrawAll } from "../../engine/lifecycle.ts";
import { enterStep } from "../../engine/route.ts";
import type { State } from "../../engine/state.ts";
import { builtInModes, findMode } from "../../loader/catalog.ts";
import { type AgentAction, isRuntimeAction } from "../../protocol/action.ts";
import { badInput, refused } from "../../protocol/fault.ts";
import { JOBS, SESSIONS_FOLDER } from "../../protocol/paths.ts";
import { isToolless } from "../../protocol/roles.ts";
import { peek } from "../../store/load.ts";
import { hasJournal, type Place, sessionDir } from "../../store/project.ts";
import { resolveSettings } from "../config.ts";
import { perform } from "../perform.ts";
import { transact } from "../transact.ts";

export const DRAFT = "draft.json";
export const SKILLS = builtInModes.flatMap(({ name, menu, aliases }) => (menu === null ? [name, ...aliases] : aliases));

export function jobName({ id }: Place): string {
  return basename(id);
}

export function skillOf(place: Place): string {
  return jobName(place).replace(/-\d+$/, "");
}

export function jobFile(place: Place, name: string): string {
  return join(sessionDir(place), name);
}

export function jobsFolder(root: string): string {
  const path = `${SESSIONS_FOLDER}/${JOBS}`;
  if (lstatSync(join(root, path), { throwIfNoEntry: false })?.isSymbolicLink())
    throw refused(`${path} is a link, and would lead a job's files elsewhere. Delete the link and try again.`);
  return join(root, path);
}

/** `name` is the job's, or its session's id. */
export function jobPlace(root: string, name: string): Place {
  jobsFolder(root);
  const place = { root, id: name.startsWith(`${JOBS}/`) ? name : `${JOBS}/${name}` };
  if (/^[a-z]+\/[a-z-]+-\d+$/.test(place.id) && SKILLS.includes(skillOf(place))) return place;
  throw noSuchJob(name);
}

/** A job takes the settings as they are now, and may be checked any number of times. */
export async function openJob(root: string, name: string): Promise<Place> {
  const place = jobPlace(root, name);
  if (!hasJournal(place)) await (await import("../../../migrations/0.1.0/skill-job.ts")).continueReleasedJob(place);
  if (!hasJournal(place) || peek(place).mode !== findMode(skillOf(place))?.name) throw noSuchJob(name);
  const settings = { ...resolveSettings(root, {}), max_calls: Number.MAX_SAFE_INTEGER };
  await transact(place, (turn) => {
    if (JSON.stringify(settings) !== JSON.stringify(turn.state.settings))
      turn.emit({ type: "settings_changed", settings, flags: {} });
  });
  return place;
}

/** Carries out the runtime's own due actions, and gives the lines for the person. */
export async function advance(place: Place): Promise<string[]> {
  const due = dueActions(peek(place)).find((action) => isRuntimeAction(action) && action.state === "open");
  return due ? [...(await perform(place, due.id, { rethrow: true })), ...(await advance(place))] : [];
}

/** The open actions, by who takes them: the conversation itself, or new subagents. */
export function openWork(state: State): { own?: AgentAction; branches: AgentAction[]; critics: AgentAction[] } {
  const agents = dueActions(state).filter((action) => action.kind === "invoke_agent");
  const workers = agents.filter(({ role }) => !isToolless(role));
  return {
    own: workers.find(({ branch }) => !branch),
    branches: workers.filter(({ branch }) => branch),
    critics: agents.filter(({ role }) => isToolless(role)),
  };
}

/** The step of the draft that was accepted last, and the number of its action. */
export function lastDraft({ results, graph }: State): { step: string; action: number } | undefined {
  return Object.entries(results)
    .filter(([step]) => graph?.steps[step]?.kind === "agent")
    .map(([step, { path }]) => ({ step, action: Number(/\d+/.exec(path)) }))
    .sort((a, b) => b.action - a.action)[0];
}

/** Gives the action that takes the draft. If the job has gone past it, its step is entered again. */
export async function returnToDraft(place: Place): Promise<AgentAction> {
  const { state } = await transact(place, (turn) => {
    const { state } = turn;
    const step = state.graph?.steps[state.step]?.kind === "agent" ? state.step : lastDraft(state)?.step;
    if (openWork(state).own || !step) return;
    if (state.status === "completed") turn.emit({ type: "session_reopened" });
    withdrawAll(turn, "the draft is checked again");
    enterStep(turn, step);
  });
  const { own } = openWork(state);
  if (own) return own;
  throw refused(`${jobName(place)} cannot take a draft. Begin again: cs-scientist skill begin ${skillOf(place)}`);
}

function noSuchJob(name: string): Error {
  return badInput(`There is no job "${name}" in ${SESSIONS_FOLDER}/${JOBS}/. Start one: cs-scientist skill begin NAME`);
}
