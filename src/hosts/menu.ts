import type { ModeName } from "../protocol/settings.ts";

/** What each mode is for, and how to ask for its topic. */
export const MENU: Record<ModeName, { does: string; asks: string }> = {
  learn: { does: "turn a question into a study pack", asks: "Your question, or the path of a file that holds it:" },
  dev: { does: "make a change to your code, with tests that prove it", asks: "What should be built or fixed?" },
  research: { does: "answer a question of fact, with every quote checked", asks: "What do you want to find out?" },
  teach: { does: "be tutored from your own notes or book", asks: "What do you want to be able to do?" },
};
