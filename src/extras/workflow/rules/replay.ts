import { callsOf, mentionsOf } from "../globals.ts";
import { breaches, type Rule } from "../rule.ts";

const NO_CLOCK = "reads the clock, which a workflow may not. Pass the time in args.";

/** A resume replays an agent's result only for the same prompt, so the host bans what differs between runs. */
export const replay: Rule = (script) => {
  // Without `new`, Date ignores its arguments.
  const clocks = callsOf(script, "Date").filter(
    (call) => call.type === "CallExpression" || call.arguments.length === 0,
  );
  return [
    ...breaches("no-date-now", mentionsOf(script, "Date.now"), `Date.now ${NO_CLOCK}`),
    ...breaches("no-argless-new-date", clocks, `Date() or new Date() ${NO_CLOCK}`),
    ...breaches(
      "no-math-random",
      mentionsOf(script, "Math.random"),
      "Math.random is not available in a workflow. Vary by the item's index, or pass a seed in args.",
    ),
  ];
};
