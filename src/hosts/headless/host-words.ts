// A failure is told in the host's own words. They can quote a key, as a provider does when it refuses one.
import { maskerFor } from "../../runtime/secrets.ts";
import { type CallAgent, HostUnusable } from "./agent.ts";

/** The first line of a trouble's advice. */
export function itSaid(words: string | undefined): string {
  return words ? `It said: ${words}\n` : "";
}

export function masked(callAgent: CallAgent): CallAgent {
  return async (call) => {
    const { text } = maskerFor(call.place.root);
    try {
      const returned = await callAgent({ ...call, onNotice: (notice) => call.onNotice(text(notice)) });
      return "detail" in returned ? { ...returned, detail: text(returned.detail) } : returned;
    } catch (error) {
      if (!(error instanceof HostUnusable)) throw error;
      const { reason, advice, resetsAt, costUsd } = error;
      throw new HostUnusable({ reason, advice: text(advice), resetsAt }, costUsd);
    }
  };
}
