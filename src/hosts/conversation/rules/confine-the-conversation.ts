import { holdsSession, runningAgents, type Session } from "../session.ts";
import { type Decision, deny, PASS, type ToolCall } from "../vocabulary.ts";

/**
 * The conversation's own model has no part in a session, though a host may wake it when an agent ends. A host may also
 * report the runtime's own calls as that model's. An agent that the runtime did not ask for gets no action, and no tool.
 */
export function confineTheConversation(session: Session, call: ToolCall): Decision {
  const isDue = runningAgents(session).some(
    ({ role, resume }) =>
      (call.kind === "dispatch" && call.role === role) || (call.kind === "resume" && call.instance === resume),
  );
  if (isDue || call.kind === "inert" || !holdsSession(session)) return PASS;
  return deny(
    "A cs-scientist session is running here, and its own agents do the work. Use no tool, and end your turn.",
  );
}
