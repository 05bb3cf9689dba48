import { findRoot } from "../../../store/project.ts";
import { readBinding } from "../binding.ts";
import type { Host } from "../vocabulary.ts";
import type { Trigger } from "./parse.ts";

/** Whether words that read as a trigger are one here. It does not throw: a fault must not touch ordinary speech. */
export async function counts(host: Host, { effect, casual, words, text }: Trigger): Promise<boolean> {
  if (words.startsWith("+")) return true;
  // An alias alone may well answer the model's "which folder?".
  if (effect === "learn" && text === "" && !/[:：]$/.test(words)) return false;
  try {
    const binding = readBinding(host);
    // "modo dev: npm start" answers the questionnaire.
    if (binding?.stage === "health" && binding.dialogue.answers) return false;
    if (!casual) return true;
    // "quiero aprender ..." is a likely reply to any question of the runtime's.
    if (binding && binding.stage !== "choice") return false;
    const { resolveSettings } = await import("../../../runtime/config.ts");
    return resolveSettings(findRoot(host.cwd), {}).triggers === "all";
  } catch {
    return !casual;
  }
}
