import { ending } from "../ending.ts";
import { NEXT, refuseRelay } from "../next-step.ts";
import { isDriving, type Session } from "../session.ts";
import { type Decision, deny, PASS, type ToolCall } from "../vocabulary.ts";
import { askTheRuntimesQuestion } from "./ask-the-runtimes-question.ts";
import { sendTheDueAgent } from "./send-the-due-agent.ts";

const ONLY_NEXT = /^cs-scientist next(?: --session [\w-]+)?(?: --relay)?$/;

/** The relay has three moves: `next`, sending the agent that is due, and putting the open question. Breaches 1, 2, 6. */
export async function confineTheRelay(session: Session, call: ToolCall): Promise<Decision> {
  const next = `${NEXT} --session ${session.place.id} --relay`;
  if (call.kind === "shell" && ONLY_NEXT.test(call.command.trim())) {
    // `next` would hand this relay another driver's work.
    const takenOver = session.state.status === "active" && !isDriving(session);
    return takenOver ? deny(`${ending(session.place, session.state)} End your turn.`) : { kind: "run", command: next };
  }
  if (!isDriving(session)) return PASS;
  switch (call.kind) {
    case "inert":
      return PASS;
    case "dispatch":
    case "resume":
      return sendTheDueAgent(session, call);
    case "ask":
      return askTheRuntimesQuestion(session);
    case "shell":
      return refuseRelay("The relay runs no other command.");
    default:
      return refuseRelay("The relay reads, writes and looks up nothing: the session's agents do the work.");
  }
}
