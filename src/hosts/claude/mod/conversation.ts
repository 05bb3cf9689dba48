// Takes what the person typed to the runtime, and serves the loop that may follow.
import { type Services, serve } from "../../conversation/serve.ts";
import { NOT_SAVED } from "../../conversation/triggers/forms.ts";
import { isWithheld, parseTrigger } from "../../conversation/triggers/parse.ts";
import { type Decision, type EventOf, STOPPED } from "../../conversation/vocabulary.ts";
import { CLOSED } from "../payload.ts";
import { adoptAgents, callAgent, withdrawAgents } from "./agents.ts";
import type { Engine } from "./engine.ts";
import { isBound, linkTo } from "./link.ts";
import { draw, hasTerminal } from "./screen.ts";

type Typed = EventOf<"command" | "message">;

const REMARK_MS = 100;
/** An agent that has not ended by then gets no further tool. */
const STOP_PATIENCE_MS = 8000;
const AT_WORK = "an agent is at work. Esc does not stop it: type /cs-scientist pause";
const RELOADED = "Claude Code loaded cs-scientist anew, which stopped the work. Type /cs-scientist resume to go on.";

/** One for each `serve` that is under way. */
const serving = new Set<{ isClosed: boolean }>();
/** Settles once the agents of a cleared conversation have ended, so that a resume starts none beside them. */
let leaving: Promise<void> = Promise.resolve();
/** The ids of the calls whose agents are at work. */
const calls = new Set<string>();

/** Claude Code loads the mod anew when its file changes, and only this is kept. Null while no loop is served. */
function noteWork($: Engine): Promise<unknown> {
  return $.state.set({ plugin: "cs-scientist", key: "calls" }, serving.size > 0 ? [...calls] : null);
}

/** Null if the text is none of the runtime's business. Otherwise what is left to print, where there is no terminal. */
export async function handle($: Engine, typed: Typed, signal: AbortSignal): Promise<string | null> {
  await leaving;
  const conversation = await $.session.id();
  const link = linkTo($, conversation);
  const decision = await link
    .decide(typed)
    .catch(async (error) => failure(typed, error, await isBound($, conversation)));
  if (decision.kind !== "show") return null;
  const own = { isClosed: false };

  const inTerminal = await hasTerminal($);
  const shown: string[] = [];
  const show = async (text: string): Promise<void> => {
    if (inTerminal) return draw($, text);
    shown.push(text);
    for (const line of text.split("\n")) $.ui.log(line);
  };
  const services: Services = {
    show,
    async callAgent(call, tell, stopped) {
      calls.add(call.id);
      if (inTerminal) $.ui.status(AT_WORK);
      try {
        await noteWork($);
        if (!own.isClosed) return await callAgent($, call, tell, stopped);
        return await stopped.then(() => STOPPED);
      } finally {
        calls.delete(call.id);
        if (calls.size === 0) $.ui.status(undefined);
        await noteWork($);
      }
    },
  };
  const proceed = async (): Promise<void> => {
    if (decision.text) await show(decision.text);
    serving.add(own);
    await noteWork($);
    await serve(link, services).catch((error) => show(broken(error)));
    serving.delete(own);
    await noteWork($);
  };
  if (inTerminal) {
    // The terminal echoes only what goes to the model. Its own remark on a dropped message belongs under the echo.
    const echo = typed.kind === "command" ? `/${typed.name} ${typed.text}` : decision.withheld ? "+ask …" : typed.text;
    await show(`❯ ${echo}`);
    $.clock.after(REMARK_MS, proceed);
    return "";
  }
  // `claude -p` ends when this returns. An app's Stop button ends the wait, and is a wish to pause.
  const pause = (): void => void link.decide({ kind: "command", name: "cs-scientist", text: "pause" });
  signal.addEventListener("abort", pause);
  await proceed();
  signal.removeEventListener("abort", pause);
  return shown.join("\n");
}

/** After /clear the process goes on under another id, by which the guard would not know the agents. */
export function leave($: Engine, conversation: string): void {
  if (serving.size === 0) return;
  for (const each of serving) each.isClosed = true;
  serving.clear();
  leaving = close($, conversation)
    .then(() => draw($, CLOSED))
    .catch(() => {});
}

/** Ends the work that an earlier copy of the mod left, so that a resume can do it again. */
export function clearUpAfterReload($: Engine): void {
  adoptAgents($);
  const clearUp = async (): Promise<void> => {
    const { value: left } = await $.state.get({ plugin: "cs-scientist", key: "calls" });
    if (!left) return;
    const conversation = await $.session.id();
    await close($, conversation);
    // The loop waits to hear that each of its agents has ended.
    for (const id of left) await linkTo($, conversation).report(id, STOPPED);
    await noteWork($);
    $.ui.status(undefined);
    await draw($, RELOADED);
  };
  leaving = clearUp().catch(() => {});
}

function close($: Engine, conversation: string): Promise<void> {
  const withdrawn = withdrawAgents(linkTo($, conversation).decide({ kind: "closed" }));
  return Promise.race([withdrawn, $.clock.sleep(STOP_PATIENCE_MS)]);
}

function failure(typed: Typed, error: unknown, bound: boolean): Decision {
  const trigger = typed.kind === "message" ? parseTrigger(typed.text) : null;
  // Ordinary speech is most likely meant for the model.
  if (trigger?.casual && !bound) return { kind: "pass" };
  const withheld = isWithheld(trigger);
  return withheld ? { kind: "show", text: NOT_SAVED, withheld } : { kind: "show", text: broken(error) };
}

function broken(error: unknown): string {
  const cause = error instanceof Error ? error.message : String(error);
  return `cs-scientist could not run (${cause}). Run \`cs-scientist doctor\` in a terminal.`;
}
