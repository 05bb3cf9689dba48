import { dueAgentAction } from "../engine/actions.ts";
import { answer as decideAnswer } from "../engine/answer.ts";
import { claimAsk, dropAsk, takeAnswer } from "../engine/ask.ts";
import * as dispatch from "../engine/dispatch.ts";
import * as interruptions from "../engine/interruptions.ts";
import { changeDriver, mustBeActive, mustBeUnfinished } from "../engine/lifecycle.ts";
import { splitPrompt } from "../engine/prompts.ts";
import { submit as decideResult, type Submission } from "../engine/submit.ts";
import type { Turn } from "../engine/turn.ts";
import { ModeFault } from "../loader/guard.ts";
import { type AgentAction, type Ask, type Driver, isAskId } from "../protocol/action.ts";
import type { Failure } from "../protocol/events.ts";
import { CRITIC, type Role } from "../protocol/roles.ts";
import { type Settings, unusedCriticHost } from "../protocol/settings.ts";
import type { Place } from "../store/project.ts";
import { maskReply, maskResultFile } from "./agents-text.ts";
import { askAbout, heldAsk } from "./ask.ts";
import { mustHold } from "./authority.ts";
import { hold } from "./mode-faults.ts";
import { maskTyped } from "./persons-text.ts";
import { type Outcome, transact, transactWithoutCode } from "./transact.ts";

export interface Claim {
  action: AgentAction;
  /** The prompt file less its role prompt. */
  handoff: string;
  rolePrompt: string;
  model: string | null;
  timeoutMs: number;
}

type Paid = Submission & { costUsd?: number };

export interface Submitted {
  accepted: boolean;
  problems: string[];
  /** After a refusal: whether the same instance may correct it. If not, the person is asked. */
  stillOpen: boolean;
  notices: string[];
  /** For the person, if the action was an ask. */
  answer?: string;
}

export async function claim(place: Place, id: string, driver: Driver): Promise<Claim> {
  const { value } = await act(place, id, driver, (turn, ask) => {
    if (ask) claimAsk(turn, ask, driver);
    const claimed = ask ?? dispatch.claim(turn, id);
    // The journal may come from another machine, and approvals do not travel with it.
    const commands = claimed.access?.commands?.filter(turn.world.approved);
    const action = commands ? { ...claimed, access: { ...claimed.access, commands } } : claimed;
    const { settings } = turn.state;
    const timeoutMs = settings.limits.agent_seconds * 1000;
    return {
      action,
      ...splitPrompt(turn.read(action.prompt)),
      model: modelFor(action.role, settings, driver),
      timeoutMs,
    };
  });
  return value;
}

export async function assign(place: Place, id: string, driver: Driver, instance: string): Promise<void> {
  await act(place, id, driver, (turn, ask) =>
    dispatch.assign(turn, ask ?? dueAgentAction(turn.state, id), instance, driver),
  );
}

export async function submit(place: Place, id: string, driver: Driver, submission: Paid): Promise<Submitted> {
  if (isAskId(id)) return submitAnswer(place, id, driver, submission);
  const { value, state, notices } = await drive(place, driver, (turn) => {
    addCost(turn, id, submission.costUsd);
    if (turn.state.actions.some((open) => open.id === id)) maskResultFile(place, turn.state, id);
    const reply = submission.reply && maskReply(place, turn.state, submission.reply);
    return decideResult(turn, id, driver, { ...submission, reply });
  }).catch((error) => {
    // On the manual cycle the caller still has the result, and hands it in again.
    if (driver.kind === "manual") throw error;
    return holdAndThrow(place, id, driver, submission, error);
  });
  return {
    accepted: value.length === 0,
    problems: value,
    stillOpen: state.actions.some((open) => open.id === id),
    notices,
  };
}

async function submitAnswer(
  place: Place,
  id: string,
  driver: Driver,
  { instance, reply = "", costUsd }: Paid,
): Promise<Submitted> {
  const { value: answer, notices } = await transact(place, (turn) => {
    const ask = heldAsk(turn, id, driver);
    if (ask.state === "open") claimAsk(turn, ask, driver);
    if (instance !== undefined) dispatch.assign(turn, ask, instance, driver);
    addCost(turn, id, costUsd);
    return takeAnswer(turn, ask, maskReply(place, turn.state, reply));
  });
  return { accepted: answer !== null, problems: [], stillOpen: false, notices, ...(answer !== null && { answer }) };
}

export async function fail(
  place: Place,
  id: string,
  driver: Driver,
  { reason, detail, costUsd }: { reason: Failure; detail?: string; costUsd?: number },
): Promise<{ notices: string[] }> {
  return act(place, id, driver, (turn, ask) => {
    addCost(turn, id, costUsd);
    if (ask) dropAsk(turn, id, `its call ${dispatch.FAILURE_TEXT[reason]}`);
    else dispatch.fail(turn, id, reason, detail);
  });
}

export async function refuse(
  place: Place,
  id: string,
  driver: Driver,
  { instance, detail, costUsd }: { instance: string; detail: string; costUsd?: number },
): Promise<{ notices: string[] }> {
  return act(place, id, driver, (turn, ask) => {
    addCost(turn, id, costUsd);
    if (ask) return void dropAsk(turn, id, "its agent was refused a tool");
    dispatch.assign(turn, dueAgentAction(turn.state, id), instance, driver);
    dispatch.refuse(turn, id, detail);
  });
}

/** `reason` goes into the journal, so it quotes nothing that a host said. */
export async function postpone(
  place: Place,
  id: string,
  driver: Driver,
  { reason, costUsd }: { reason: string; costUsd?: number },
): Promise<{ notices: string[] }> {
  return act(place, id, driver, (turn, ask) => {
    addCost(turn, id, costUsd);
    if (ask) dropAsk(turn, id, reason);
    else dispatch.postpone(turn, id, reason);
  });
}

export async function loseInstance(place: Place, id: string, driver: Driver): Promise<void> {
  await act(place, id, driver, (turn, ask) => {
    if (ask) dropAsk(turn, id, "its agent was lost");
    else interruptions.loseInstance(turn, dueAgentAction(turn.state, id));
  });
}

/** A question can be answered while the session is paused, and answering takes the session from no one. */
export async function answer(place: Place, id: string, driver: Driver, text: string): Promise<{ notices: string[] }> {
  const { notices } = await transact(place, (turn) => {
    mustBeUnfinished(turn.state);
    mustHold(turn.state, driver);
    const question = decideAnswer(turn, id, driver, maskTyped(turn, text));
    if (question) askAbout(turn, question, driver.kind === "host" ? driver : null);
  }).catch((error) => holdAndThrow(place, id, driver, { reply: text }, error));
  return { notices };
}

export async function interject(place: Place, driver: Driver, text: string): Promise<void> {
  await drive(place, driver, (turn) =>
    turn.emit({ type: "interjected", text: turn.keep("typed.md", maskTyped(turn, text)) }),
  );
}

async function holdAndThrow(place: Place, id: string, driver: Driver, given: Paid, error: unknown): Promise<never> {
  if (error instanceof ModeFault)
    await transactWithoutCode(place, (turn) => {
      mustHold(turn.state, driver);
      addCost(turn, id, given.costUsd);
      hold(place, turn, id, { ...given, driver }, error);
    });
  throw error;
}

/** An ask needs no hold on the session, and takes none. */
function act<T>(place: Place, id: string, driver: Driver, decide: (turn: Turn, ask?: Ask) => T): Promise<Outcome<T>> {
  if (!isAskId(id)) return drive(place, driver, decide);
  return transact(place, (turn) => decide(turn, heldAsk(turn, id, driver)));
}

function drive<T>(place: Place, driver: Driver, decide: (turn: Turn) => T): Promise<Outcome<T>> {
  return transact(place, (turn) => {
    mustBeActive(turn.state);
    mustHold(turn.state, driver);
    if (turn.state.driver?.token !== driver.token) changeDriver(turn, driver);
    return decide(turn);
  });
}

function addCost(turn: Turn, id: string, usd: number | undefined): void {
  if (usd !== undefined && Number.isFinite(usd) && usd >= 0) turn.emit({ type: "cost_added", id, usd });
}

/** Each host names models in its own way, so no host is given a name that was meant for another. */
function modelFor(role: Role, settings: Settings, driver: Driver): string | null {
  if (role !== CRITIC) return settings.models[role] ?? settings.model;
  if (unusedCriticHost(settings, driver)) return settings.model;
  return settings.critic_model ?? settings.models[role] ?? (driver.critics ? null : settings.model);
}
