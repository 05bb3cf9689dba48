import { emptyState } from "../engine/state.ts";
import { badInput } from "../protocol/fault.ts";
import { approve } from "../store/approvals.ts";
import { peek } from "../store/load.ts";
import { mustBePerson } from "./authority.ts";
import { activeSessions } from "./sessions.ts";

/** `--allow-command`. Approvals hold for the whole project, so no agent of any of its sessions may give one. */
export function allowCommands(root: string, commands: string[] = []): void {
  if (commands.length === 0) return;
  if (commands.some((command) => !command.trim()))
    throw badInput("--allow-command is empty. Give it the command's exact text.");
  mustBePersonIn(root, "--allow-command");
  approve(
    root,
    commands.map((command) => command.trim()),
  );
}

/** Refuses the agents of every session in the project. */
export function mustBePersonIn(root: string, command: string): void {
  for (const state of [emptyState(), ...activeSessions(root).map(peek)]) mustBePerson(state, command);
}
