import { isBound, readBinding } from "./binding.ts";
import { problemText } from "./problem.ts";
import { confineTheConversation } from "./rules/confine-the-conversation.ts";
import { awaitTheName, confineWorkers, WITHDRAWN } from "./rules/confine-workers.ts";
import { guardAgainstOutsiders } from "./rules/guard-against-outsiders.ts";
import { openSession } from "./session.ts";
import { type Decision, deny, type EventOf, type Host, PASS } from "./vocabulary.ts";

/** Decides about a tool call. It does not throw: a bound conversation fails closed. */
export async function guardTool(host: Host, { agent, call }: EventOf<"tool">): Promise<Decision> {
  try {
    const binding = readBinding(host);
    // An agent can outlive its conversation's binding, and must not come free with it.
    if (binding?.stage !== "session") return agent?.role && call.kind !== "inert" ? WITHDRAWN : PASS;
    const session = openSession(host, binding);
    if (!agent) return confineTheConversation(session, call);
    if (agent.role === null) return guardAgainstOutsiders(session, call);
    return confineWorkers(await awaitTheName(session, agent), agent, call);
  } catch (error) {
    return isBound(host) ? deny(problemText(error)) : PASS;
  }
}
