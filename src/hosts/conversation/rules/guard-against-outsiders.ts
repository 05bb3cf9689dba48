import { isDriving, type Session } from "../session.ts";
import { type Decision, deny, PASS, type ToolCall } from "../vocabulary.ts";
import { protectTheRecord } from "./protect-the-record.ts";
import { reserveSteering } from "./reserve-steering.ts";

/** An agent that the person started before the session keeps working, but stays out of the session. */
export function guardAgainstOutsiders(session: Session, call: ToolCall): Decision {
  if (!isDriving(session)) return PASS;
  if (call.kind === "dispatch" && call.role !== null) {
    return deny(`Only the cs-scientist runtime sends ${call.role}. Go on with your own task.`);
  }
  if (call.kind === "resume" && session.state.instances.some(({ id }) => id === call.instance)) {
    return deny("Only the cs-scientist runtime speaks to that agent. Go on with your own task.");
  }
  return reserveSteering(call) ?? protectTheRecord(session, call) ?? PASS;
}
