import { isSpentCredit, usageLimitIn } from "../usage-limit.ts";

/** A host's own words, as the first line of a trouble's advice. The loop masks them before anyone sees them. */
export function itSaid(words: string | undefined): string {
  return words ? `It said: ${words}\n` : "";
}

/** For these the loop gives the cure. */
export function isAboutMoneyOrLimits(words = ""): boolean {
  return isSpentCredit(words) || usageLimitIn(words) !== null;
}
