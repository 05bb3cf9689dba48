// The memo mode as a project's own, and what its agents would do with each handoff.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { verdictFor } from "./learn-agent.js";

export const MEMO_TEXT = "We move on Friday";

/** Gives the mode's folder. */
export function addMemoMode(root) {
  const folder = join(root, ".cs-scientist/modes/memo");
  cpSync(new URL("../fixtures/modes/memo", import.meta.url), folder, { recursive: true });
  return folder;
}

/** Its first draft fails the mode's own check. */
export function memoAgent(handoff) {
  if (handoff.includes("[DISPATCH → ")) return { files: {}, reply: verdictFor(handoff) };
  const [, result] = /^- Result file: `(.+)`$/m.exec(handoff);
  const text = handoff.includes("Leave no TODO") ? MEMO_TEXT : "TODO";
  return { files: { [result]: JSON.stringify({ status: "done", text }) }, reply: "Done." };
}
