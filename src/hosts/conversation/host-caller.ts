import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { render } from "../../loader/render.ts";
import { isToolless } from "../../protocol/roles.ts";
import { writeWhole } from "../../store/files.ts";
import { isAlive } from "../../store/processes.ts";
import { type AgentCall, type AgentReturn, type CallAgent, HostUnusable } from "../headless/agent.ts";
import { realPath } from "../paths.ts";
import { scratchPath } from "./binding.ts";
import { STRAY_AGENT } from "./link.ts";
import { POLL_MS, postOrder, takeReports } from "./mailbox.ts";
import { type Host, STOPPED } from "./vocabulary.ts";

/** How long an agent has to end once it is told to. Its action is gone by then, so the guard refuses its every tool. */
const STOP_PATIENCE_MS = 15_000;

/** Calls each agent through the conversation's own host. */
export function hostCaller(host: Host): CallAgent {
  return async (call) => {
    const { role, step, resume } = call.action;
    const id = `${call.action.id}-${randomUUID().slice(0, 8)}`;
    const label = `${call.action.id} ${step}`;
    postOrder(host, { kind: "call", id, role, label, prompt: promptOf(host, call), model: call.model, resume });
    let pollsSinceStop = 0;
    // An agent that cannot be named, as its action has been withdrawn, is stopped like any other.
    const refusals: unknown[] = [];
    const ended = (end: AgentReturn): AgentReturn => {
      if (refusals.length > 0) throw refusals[0];
      return call.signal.aborted ? STOPPED : end;
    };
    for (; host.pid === undefined || isAlive(host.pid); await sleep(POLL_MS)) {
      for (const report of takeReports(host, id)) {
        if (report.kind === "started") await call.onInstance(report.instance).catch((error) => refusals.push(error));
        else if (report.kind === "waiting") call.onWaiting(report.waiting);
        else if (report.kind === "unusable") throw new HostUnusable(report);
        else return ended(report);
      }
      if ((call.signal.aborted || refusals.length > 0) && pollsSinceStop++ === 0) postOrder(host, { kind: "stop", id });
      if (pollsSinceStop * POLL_MS > STOP_PATIENCE_MS) {
        writeWhole(scratchPath(host, STRAY_AGENT), id);
        return ended(STOPPED);
      }
    }
    // The host's end is no failure of the agent's, so the call waits to be stopped, which records nothing.
    while (!call.signal.aborted) await sleep(POLL_MS);
    return STOPPED;
  };
}

/** A handoff's paths start at the project root, while an agent starts wherever the person opened the host. */
function promptOf(host: Host, { place, action, handoff }: AgentCall): string {
  if (isToolless(action.role) || realPath(host.cwd) === place.root) return handoff;
  return render("conversation/root", { handoff, root: place.root });
}
