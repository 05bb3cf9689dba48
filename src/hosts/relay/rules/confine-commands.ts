import type { AgentAction } from "../../../protocol/action.ts";
import { commandsOf, hasCapability, mayEditProject, maySnapshot } from "../../access.ts";
import { snapshotUsage } from "../../snapshot-line.ts";
import type { Session } from "../session.ts";
import { type Decision, deny, PASS } from "../vocabulary.ts";

/**
 * No command is approved here: that is for the user's own settings. A shell can edit anything, so an action that may not
 * edit the project gets only the commands that it names.
 */
export function confineCommands({ place }: Session, action: AgentAction, command: string): Decision {
  const named = commandsOf(action);
  if ((hasCapability(action, "shell") && mayEditProject(action)) || named.includes(command.trim())) return PASS;
  if (maySnapshot(action)) return deny([snapshotUsage(place.id), ...named].join("\nYou may also run: "));
  if (named.length === 0) return deny("This task runs no commands. Use the file tools to read and search.");
  return deny(`This task runs only these commands, each exactly as written and alone:\n${named.join("\n")}`);
}
