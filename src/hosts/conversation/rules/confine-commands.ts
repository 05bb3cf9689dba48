import type { AgentAction } from "../../../protocol/action.ts";
import { commandsOf, hasCapability, mayEditProject, maySnapshot } from "../../access.ts";
import { snapshotUsage } from "../../snapshot-line.ts";
import type { Session } from "../session.ts";
import { type Decision, deny, PASS } from "../vocabulary.ts";
import { HOW_TO_SEARCH } from "./allow-searches.ts";

/**
 * No command is approved here: that is for the user's own settings. A shell can edit anything, so an action that may not
 * edit the project gets only the commands that it names.
 */
export function confineCommands({ place }: Session, action: AgentAction, command: string): Decision {
  const named = commandsOf(action);
  if ((hasCapability(action, "shell") && mayEditProject(action)) || named.includes(command.trim())) return PASS;
  const ways = [
    ...(named.length > 0 ? ["This task runs these commands, each exactly as written and alone:", ...named] : []),
    ...(maySnapshot(action) ? [snapshotUsage(place.id)] : []),
  ];
  if (ways.length === 0) ways.push("This task runs no commands. Use the file tools to read and search.");
  return deny([...ways, ...(hasCapability(action, "shell") ? [HOW_TO_SEARCH] : [])].join("\n"));
}
