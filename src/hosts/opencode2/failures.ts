import { type CallEnd, STOPPED } from "../conversation/vocabulary.ts";
import { RETRY_PATIENCE_MS } from "../headless/agent.ts";
import { itSaid } from "../headless/host-words.ts";
import { INTERRUPTED } from "../opencode/failures.ts";
import { explainFreeModel } from "../opencode/headless-events.ts";
import type { HostError, Retry } from "./api.ts";

export const NO_AGENT: CallEnd = {
  kind: "unusable",
  reason: "opencode does not have the cs-scientist agents",
  advice: "Run `cs-scientist install` in a terminal.",
};

export function notAModel(name: string | null): CallEnd {
  return {
    kind: "unusable",
    reason: "opencode cannot use the model that the settings name",
    advice: `Name it as PROVIDER/MODEL, and not as "${name}". \`opencode models\` lists them.`,
  };
}

/** How a child that did not succeed has ended. With no error, something interrupted it. */
export function failureOf(error: HostError | undefined, costUsd: number, wasStopped: boolean): CallEnd {
  if (!error) return Object.assign({ costUsd }, wasStopped ? STOPPED : INTERRUPTED);
  const { type, status, message, retryAfterMs = 0 } = error;
  const freeModel = explainFreeModel(message);
  if (freeModel) return { kind: "unusable", ...freeModel };
  if (retryAfterMs > RETRY_PATIENCE_MS) {
    const reason = "opencode's provider asks for a long wait";
    return { kind: "unusable", reason, advice: itSaid(message), resetsAt: Date.now() + retryAfterMs };
  }
  if (type === "provider.auth") {
    const advice = `${itSaid(message)}Type /connect to log in, or /models to choose another model.`;
    return { kind: "unusable", reason: "opencode's provider refused the request", advice };
  }
  return { kind: "failed", detail: status ? `HTTP ${status}: ${message}` : message, costUsd };
}

/** opencode would sleep for as long as a provider asks, with nothing on the screen. */
export function beforeChildRetry(retry: Retry): void {
  if ((retry.decision.delay ?? 0) > RETRY_PATIENCE_MS) retry.decision = { retry: false };
}
