import { isToolless, type Role } from "../../protocol/roles.ts";
import type { CallEnd } from "../conversation/vocabulary.ts";
import type { HostError, UserMessage } from "./api.ts";

/** An error that every other call would meet too is `unusable`, with its cure. Each keeps opencode's own words. */
export function endOnError(error: HostError | undefined, role: string, model?: UserMessage["model"]): CallEnd {
  const { message = error?.name ?? "opencode gave no reply.", statusCode } = error?.data ?? {};
  const unusable = (reason: string, cure: string): CallEnd => ({
    kind: "unusable",
    reason,
    advice: `It said: ${message}\n${cure}`,
  });
  if (error?.name === "ProviderAuthError" || statusCode === 401) {
    return unusable("opencode's login is missing or was refused", "Run `opencode auth login` in a terminal.");
  }
  if (statusCode === 403 && model?.providerID === "opencode" && isToolless(role as Role)) {
    return unusable(
      "opencode's free models refuse an agent that has no tools, and a critic has none",
      "Pick another model with /models. /connect adds a provider.",
    );
  }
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
