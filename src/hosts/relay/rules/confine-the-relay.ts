import { bind } from "../binding.ts";
import { ending } from "../ending.ts";
import { refuseRelay } from "../next-step.ts";
import { holdsSession, type Session } from "../session.ts";
import { type Decision, deny, PASS, type ToolCall } from "../vocabulary.ts";
import { askTheRuntimesQuestion } from "./ask-the-runtimes-question.ts";
import { sendTheDueAgent } from "./send-the-due-agent.ts";

const ONLY_NEXT = /^cs-scientist next(?: --session [\w-]+)?(?: --relay)?(?: --ask \w+)?$/;

/** `next` waits up to 90 s for a command, and the user may have set the shell's own limit below that. */
const NEXT_TIMEOUT_MS = 180_000;

/** The relay has three moves: `next`, sending the agent that is due, and putting the open question. Breaches 1, 2, 6. */
export async function confineTheRelay(session: Session, call: ToolCall): Promise<Decision> {
  const holds = holdsSession(session);
  const ask = holds ? undefined : askOf(session);
  const next = `${session.host.launcher ?? "cs-scientist"} next --session ${session.place.id} --relay${ask ? ` --ask ${ask}` : ""}`;
  if (call.kind === "shell" && (ONLY_NEXT.test(call.command.trim()) || call.command.trim() === next)) {
    // `next` would hand this relay another driver's work.
    const takenOver = session.state.status === "active" && !holds && !ask;
    if (takenOver) return deny(`${ending(session.place, session.state)} End your turn.`);
    forgetNudgesWhileWaiting(session);
    return { kind: "run", command: next, timeoutMs: NEXT_TIMEOUT_MS };
  }
  if (!holds && session.state.asks.every(({ state }) => state === "running")) return PASS;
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

function askOf({ binding, state }: Session): string | undefined {
  return state.asks[0]?.id ?? (binding.asking === "guest" ? "none" : undefined);
}

/** The journal stands still during a long command, and a relay that goes back to wait for it is doing its job. */
function forgetNudgesWhileWaiting({ host, binding, state }: Session): void {
  const waiting = state.actions.some((action) => action.kind !== "invoke_agent" && action.state === "running");
  if (waiting && binding.nudges) bind(host, { ...binding, nudges: undefined });
}
