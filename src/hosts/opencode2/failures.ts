import type { CallEnd } from "../conversation/vocabulary.ts";
import type { HostError } from "./api.ts";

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
export function failureOf(error: HostError | undefined, toolless: boolean, costUsd: number): CallEnd {
  if (!error) return { kind: "failed", detail: "It was interrupted in opencode.", costUsd };
  const said = `opencode said: ${error.message}`;
  if (error.status === 403 && toolless) {
    return {
      kind: "unusable",
      reason: "The provider refused an agent that has no tools, as opencode's free models do",
      advice: `The critics have none by design. Choose a model of another provider with /models. ${said}`,
    };
  }
  if (error.type === "provider.auth")
    return { kind: "unusable", reason: "The provider refused opencode's login", advice: `Use /connect. ${said}` };
  return { kind: "failed", detail: [error.status, error.message].filter(Boolean).join(" "), costUsd };
}
