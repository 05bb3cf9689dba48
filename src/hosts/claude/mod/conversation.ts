// Takes what the person typed to the runtime, and serves the loop that may follow.
import { type Services, serve } from "../../conversation/serve.ts";
import { type Decision, type HostEvent, type Question, show } from "../../conversation/vocabulary.ts";
import { DIALOG_HEADER } from "../payload.ts";
import { callAgent } from "./agents.ts";
import type { Engine } from "./engine.ts";
import { linkTo } from "./link.ts";

/** The terminal draws 2,000 characters of a row. */
const ROW = /(.{1,1900})(?:\n|$)|(.{1,1900}) |(.{1,1900})/gsu;

export function log($: Engine, text: string): void {
  for (const [, ...row] of text.matchAll(ROW)) $.ui.log(row.join(""));
}

function broken(error: unknown): string {
  const cause = error instanceof Error ? error.message : String(error);
  return `cs-scientist could not run (${cause}). Run \`cs-scientist doctor\` in a terminal.`;
}

/** Null if the event is none of the runtime's business. Otherwise what is left to print, where there is no screen. */
export async function handle($: Engine, conversation: string, event: HostEvent): Promise<string | null> {
  const link = linkTo($, conversation);
  const decision: Decision = await link.decide(event).catch((error) => show(broken(error)));
  if (decision.kind !== "show") return null;
  const onScreen = (await $.session.surfaces()).length > 0;
  const shown: string[] = [];
  const display = async (text: string): Promise<void> => {
    shown.push(text);
    log($, text);
  };
  const services: Services = {
    callAgent: (call, tell, stopped) => callAgent($, conversation, call, tell, stopped),
    ask: (question) => ask($, question, display, onScreen),
    show: display,
  };
  if (decision.text) await display(decision.text);
  const served = serve(link, services).catch((error) => display(broken(error)));
  if (onScreen) return "";
  // `claude -p` ends when this returns.
  await served;
  return shown.join("\n");
}

/** The dialog takes two to four options, and would draw the question as Markdown. */
async function ask(
  $: Engine,
  { text, options, howToType }: Question,
  display: Services["show"],
  onScreen: boolean,
): Promise<string | null> {
  await display(text);
  const answer =
    onScreen && options.length >= 2 && options.length <= 4
      ? await $.ui.ask("What is your answer?", { header: DIALOG_HEADER, options }).catch(() => null)
      : null;
  if (answer === null && howToType) await display(howToType);
  return answer;
}
