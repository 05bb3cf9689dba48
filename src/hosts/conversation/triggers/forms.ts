/** `ask` and `start` work on saved questions. Any other effect is the mode that the rest of the message starts. */
export type Effect = "ask" | "start" | "learn" | "research" | "dev" | "teach";

export interface Form {
  /** Matches the trigger's words. It is both a JavaScript and a POSIX extended expression, since grep reads it too. */
  pattern: string;
  effect: Effect;
  /** Also ordinary speech, and so a trigger only where the project asks for it. */
  casual?: true;
}

/** What may stand before, between and after a trigger's words. */
export const SPACES = " \t\r\n\u00a0\u3000\ufeff";

/** For the guards that outlive a broken install. */
export const NOT_SAVED =
  "cs-scientist could not run, so that question was neither saved nor sent to the model. " +
  "Run `cs-scientist install` in a terminal, restart the host and send it again.";

/** `space` matches one of SPACES and `end` the end of the message, as the reader spells them. */
export function forms(space: string, end: string): Form[] {
  const words = (text: string) => `${text.replaceAll(" ", `${space}+`)}(${space}|:|：|${end})`;
  const chinese = `用${space}*(seedx|seed|sx|qtm)${space}*((调研|研究|学习|处理|分析)${space}*)?(问题${space}*)?(:|：)`;
  return [
    { pattern: words("[+]ask(-strict)?"), effect: "ask" },
    { pattern: words("[+]start"), effect: "start" },
    { pattern: words("(seedx|qtm)"), effect: "learn" },
    { pattern: chinese, effect: "learn" },
    { pattern: words("modo research"), effect: "research" },
    { pattern: words("modo dev"), effect: "dev" },
    { pattern: words("modo teach"), effect: "teach" },
    { pattern: words("(seed|sx)"), effect: "learn", casual: true },
    { pattern: words("investiga"), effect: "research", casual: true },
    { pattern: words("desarrolla con rigor"), effect: "dev", casual: true },
    { pattern: words("quiero aprender"), effect: "teach", casual: true },
  ];
}
