import { readFileSync } from "node:fs";
import { join } from "node:path";

/**
 * The Agent call that started a sub-agent, from the record that Claude Code keeps beside the transcript. No event of the
 * agent's own names that call, and for an agent in the foreground PostToolUse names it only after the end.
 */
export function callThatStarted(transcript: string | undefined, instance: string): string | undefined {
  if (!transcript) return undefined;
  try {
    const path = join(transcript.replace(/\.jsonl$/, ""), "subagents", `agent-${instance}.meta.json`);
    const { toolUseId } = JSON.parse(readFileSync(path, "utf8"));
    return typeof toolUseId === "string" ? toolUseId : undefined;
  } catch {
    // It is not written yet, or this version keeps none.
    return undefined;
  }
}
