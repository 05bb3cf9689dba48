import { resolve } from "node:path";
import type { State } from "../engine/state.ts";
import { gistOf } from "../hosts/gist.ts";
import type { Ending } from "../hosts/headless/cycle.ts";
import { EXIT } from "../protocol/fault.ts";
import { peek } from "../store/load.ts";
import type { Place } from "../store/project.ts";
import { notify, print, reportError } from "./output.ts";
import { printable } from "./printable.ts";

interface Format {
  json?: boolean;
}

/** Says how a run ended and what to do next. Returns the exit code. */
export async function printEnding(place: Place, ending: Ending, format: Format): Promise<number> {
  const state = peek(place);
  const { id, phase, resultPath } = state;
  // No answer comes from a person who types "pause" either.
  if (ending.kind === "left" || (ending.kind === "waiting" && state.status === "paused")) {
    print(format, documentOf(state, outcomeOf(state)), `Your place is kept. To go on: ${resuming(id)}`);
    return EXIT.done;
  }
  if (ending.kind === "waiting") {
    const { action, text } = ending;
    const question = { id: action.id, gate_id: action.gateId, text, options: action.options };
    const answer = `cs-scientist answer ${action.id} ${action.options ? "CHOICE" : '"TEXT"'} --session ${id}`;
    const waiting = `${id} is waiting for a person in ${phase}. Answer with: ${answer}, then: ${resuming(id)}`;
    const choices = action.options ? [`Choices: ${action.options.join(", ")}`] : [];
    const lines = [printable(text).trim(), ...choices, waiting];
    print(format, { ...documentOf(state, `FAILED:${waiting}`), question }, lines.join("\n\n"));
    return EXIT.waiting;
  }
  const outcome =
    ending.kind === "taken"
      ? `FAILED:${id} was taken over by another driver. To follow it: cs-scientist status --session ${id}`
      : outcomeOf(state);
  const result = resultPath ? `Result: ${resolve(place.root, resultPath)}\n` : "";
  const gist = format.json ? [] : await gistOf(place, state);
  if (gist.length > 0) notify(["", ...gist.map(printable), ""]);
  print(format, documentOf(state, outcome), result + (state.outcome ?? forReader(outcome)));
  return state.status === "completed" ? EXIT.done : EXIT.refused;
}

export function printFailure(place: Place, error: unknown, format: Format): number {
  // If the session cannot even be read, that fault is the one to report, and `peek` throws it.
  const state = peek(place);
  const code = reportError(error, false);
  const outcome = outcomeOf(state);
  print(format, { ...documentOf(state, outcome), error: (error as Error).message }, outcome);
  return code;
}

/** To a person at a terminal, a session that can go on has not failed. A script gets the line whole. */
function forReader(outcome: string): string {
  return process.stdout.isTTY ? outcome.replace(/^FAILED:/, "") : outcome;
}

function outcomeOf({ id, phase, outcome, status, reason }: State): string {
  const why = status === "paused" ? `is paused in ${phase}: ${reason}` : `stopped on an error in ${phase}`;
  return outcome ?? `FAILED:${id} ${why}. To go on: ${resuming(id)}`;
}

function resuming(id: string): string {
  return `cs-scientist resume --session ${id}`;
}

function documentOf({ id, status, resultPath, calls, costUsd }: State, outcome: string): object {
  return { session: id, status, outcome, result: resultPath, calls, cost_usd: costUsd, question: null };
}
