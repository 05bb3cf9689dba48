import type { State } from "../../engine/state.ts";
import { fenced } from "../../protocol/text.ts";
import type { Place } from "../../store/project.ts";

/** What Markdown could swallow or redraw. An underscore inside a word is safe. */
const MARKUP = /[*`\\<[~&]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/u;

/** Why a conversation no longer drives its session, for the person. */
export function ending({ id }: Place, state: State): string {
  if (state.status === "paused") return `${id} is paused: ${state.reason}. Type /cs-scientist resume to go on.`;
  if (state.status === "active") return `${id} has been taken over elsewhere. /cs-scientist resume takes it back.`;
  return [state.outcome, state.resultPath && `The result is in ${state.resultPath}`].filter(Boolean).join("\n");
}

/** The ending for a message, which a host draws as Markdown. */
export function endingMessage(place: Place, state: State): string {
  const words = ending(place, state);
  return MARKUP.test(words) ? fenced(words) : words;
}

/** Whether a message closes with the ending on lines of its own, after nothing that could change how it is drawn. */
export function closesWith(message: string, words: string): boolean {
  const whole = `\n${message.trimEnd()}`;
  return whole.endsWith(`\n${words}`) && !/<|```|~~~/.test(whole.slice(0, -words.length));
}
