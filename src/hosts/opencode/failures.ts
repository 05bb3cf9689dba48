import { type CallEnd, STOPPED } from "../conversation/vocabulary.ts";
import type { HostError } from "./api.ts";
import { explainFreeModel } from "./headless-events.ts";

export const INTERRUPTED: CallEnd = { kind: "unusable", reason: "The agent was interrupted in opencode", advice: "" };

/** An error that every other call would meet too is `unusable`, with its cure. Each keeps opencode's own words. */
export function endOnError(error: HostError | undefined, wasStopped: boolean): CallEnd {
  if (error?.name === "MessageAbortedError") return wasStopped ? STOPPED : INTERRUPTED;
  const { message = error?.name ?? "opencode gave no reply.", statusCode } = error?.data ?? {};
  const unusable = (reason: string, cure: string): CallEnd => ({
    kind: "unusable",
    reason,
    advice: `It said: ${message}\n${cure}`,
  });
  if (error?.name === "ProviderAuthError" || statusCode === 401) {
    return unusable("opencode's login is missing or was refused", "Run `opencode auth login` in a terminal.");
  }
  const free = explainFreeModel(message);
  if (free) return { kind: "unusable", ...free };
  if (/model not found/i.test(message)) {
    return unusable(
      "opencode cannot use the model",
      "Pick one with /models. A model in the session's settings must be a PROVIDER/MODEL from `opencode models`.",
    );
  }
  if (/^Agent not found/.test(message)) {
    return unusable("opencode has not loaded the agent", "Run `cs-scientist install` and restart opencode.");
  }
  return { kind: "failed", detail: statusCode ? `HTTP ${statusCode}: ${message}` : message };
}
