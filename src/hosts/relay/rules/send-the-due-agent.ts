import { type AgentAction, isAskId } from "../../../protocol/action.ts";
import { isToolless } from "../../../protocol/roles.ts";
import { realPath } from "../../paths.ts";
import { bind } from "../binding.ts";
import { recordCall } from "../calls.ts";
import { actionsToSend, refuseRelay } from "../next-step.ts";
import { driverOf, runtime, type Session } from "../session.ts";
import type { Decision, ToolCall } from "../vocabulary.ts";

type Send = Extract<ToolCall, { kind: "dispatch" | "resume" }>;

/** Breaches 4, 5 and 7: only the due role or instance is sent, and with the runtime's words. */
export async function sendTheDueAgent(session: Session, call: Send): Promise<Decision> {
  const due = actionsToSend(session.state);
  const action = choose(due, call);
  if (!action) return refuseRelay(due[0] ? `That agent is not due. ${describe(due[0])}` : "No agent is due.");

  const { claim, assign } = await runtime();
  const driver = driverOf(session.host);
  const { handoff, model, timeoutMs } = await claim(session.place, action.id, driver);
  recordCall(session, action.id, { id: call.call, deadline: Date.now() + timeoutMs });
  // The session may end before the answer comes.
  if (isAskId(action.id) && !session.binding.asking) bind(session.host, { ...session.binding, asking: "driver" });
  const sent = {
    role: action.role,
    label: `${action.id} ${action.step}`,
    prompt: await withRoot(session, action, handoff),
    timeoutMs,
  };
  const { actions, asks } = session.state;
  const alone = [...actions, ...asks].filter(({ kind }) => kind !== "human_gate").length === 1;
  if (action.resume === null) return { kind: "dispatch", ...sent, model, alone };
  await assign(session.place, action.id, driver, action.resume);
  return { kind: "resume", ...sent, instance: action.resume };
}

/** A handoff's paths start at the project root, while an agent starts wherever the person opened the host. */
async function withRoot({ host, place }: Session, action: AgentAction, handoff: string): Promise<string> {
  if (isToolless(action.role) || realPath(host.cwd) === place.root) return handoff;
  return (await import("../../../runtime/render.ts")).render("relay/root", { handoff, root: place.root });
}

function choose(due: AgentAction[], call: Send): AgentAction | undefined {
  if (call.kind === "resume") return due.find((action) => action.resume === call.instance);
  const fitting = due.filter((action) => action.resume === null && action.role === call.role);
  return fitting.find((action) => action.id === call.prompt.trim()) ?? fitting[0];
}

function describe({ id, role, resume }: AgentAction): string {
  return resume === null ? `${id} needs a new ${role}.` : `${id} must go back to the same ${role}, ${resume}.`;
}
