import { resolve } from "node:path";
import type { AgentAction } from "../../../protocol/action.ts";
import { isToolless } from "../../../protocol/roles.ts";
import { sessionDir } from "../../../store/project.ts";
import { mayUseWeb } from "../../access.ts";
import { isInside } from "../../paths.ts";
import { openSession, runningAgents, type Session } from "../session.ts";
import { type Agent, APPROVE, type Decision, deny, PASS, type ToolCall } from "../vocabulary.ts";
import { allowProbes } from "./allow-probes.ts";
import { allowSearches } from "./allow-searches.ts";
import { allowSnapshots } from "./allow-snapshots.ts";
import { confineCommands } from "./confine-commands.ts";
import { confineWrites } from "./confine-writes.ts";
import { protectTheRecord } from "./protect-the-record.ts";
import { reserveSteering } from "./reserve-steering.ts";

export const WITHDRAWN = deny(
  "Your task was withdrawn: it ran out of time, or the session paused or moved on. End your turn now.",
);

const PATIENCE_MS = 5000;
const POLL_MS = 25;

/** An agent can reach for a tool before the loop has recorded which action it was started for. */
export async function awaitTheName(before: Session, agent: Agent): Promise<Session> {
  const isUnnamed = (session: Session): boolean => {
    const running = runningAgents(session);
    return (
      running.every(({ instance }) => instance !== agent.instance) &&
      running.some(({ instance, role }) => instance === null && role === agent.role)
    );
  };
  let session = before;
  for (const deadline = Date.now() + PATIENCE_MS; isUnnamed(session) && Date.now() < deadline; ) {
    await new Promise((wake) => setTimeout(wake, POLL_MS));
    session = openSession(session.host, session.binding);
  }
  return session;
}

/** One of our agents may do what its action allows and nothing else, and only while that action is its own. */
export function confineWorkers(session: Session, agent: Agent, call: ToolCall): Decision {
  if (call.kind === "inert") return PASS;
  const action = runningAgents(session).find(({ instance }) => instance === agent.instance);
  if (!action) return WITHDRAWN;
  if (isToolless(action.role)) return deny("This role has no tools. Reply from what you were given.");
  switch (call.kind) {
    case "write":
      return confineWrites(session, action, call.paths);
    case "read":
      return call.paths.every((path) => isOwnReading(session, action, path)) ? APPROVE : PASS;
    case "dispatch":
    case "resume":
      return deny("Only the runtime sends agents. Do the task yourself.");
    case "ask":
      return deny('To ask the person, return the status "needs_input" with your question.');
    case "web":
      return mayUseWeb(action) ? PASS : deny("This task does not use the web. Work from the files that it names.");
    case "shell":
      return (
        allowSnapshots(session, action, call.command) ??
        allowProbes(session, action, call.command) ??
        allowSearches(action, call.command) ??
        reserveSteering(call) ??
        protectTheRecord(session, call) ??
        confineCommands(session, action, call.command)
      );
    default:
      return PASS;
  }
}

function isOwnReading({ place }: Session, action: AgentAction, path: string): boolean {
  const own = [sessionDir(place), ...[...action.reads, ...action.writes].map((file) => resolve(place.root, file))];
  return isInside(place.root, path) && own.some((file) => isInside(file, path));
}
