import { catalog } from "#catalog";
import type { Trigger } from "../../../protocol/graph.ts";

export interface Form extends Trigger {
  /** `ask` and `start` work on saved questions. Any other effect is the mode that the rest of the message starts. */
  effect: string;
}

const FORMS: Form[] = [
  { pattern: "[+]ask(-strict)?", effect: "ask" },
  { pattern: "[+]start", effect: "start" },
  ...catalog.flatMap(({ name, triggers }) => triggers.map((trigger) => ({ ...trigger, effect: name }))),
];

/** What may stand before, between and after a trigger's words. */
export const SPACES = " \t\r\n\u00a0\u3000\ufeff";

/** For the guards that outlive a broken install. */
export const NOT_SAVED =
  "cs-scientist could not run, so that question was neither saved nor sent to the model. " +
  "Run `cs-scientist install` in a terminal, restart the host and send it again.";

/** `space` matches one of SPACES and `end` the end of the message, as the reader spells them. */
export function forms(space: string, end: string): Form[] {
  return FORMS.map((form) => {
    const words = form.pattern.replace(/ (\*)?/g, (_, times = "+") => space + times);
    return { ...form, pattern: words.endsWith(":") ? `${words.slice(0, -1)}(:|：)` : `${words}(${space}|:|：|${end})` };
  });
}
