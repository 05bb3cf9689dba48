import type { AgentAction } from "../protocol/action.ts";
import { SESSIONS_FOLDER } from "../protocol/paths.ts";
import { type Capability, ROLES } from "../protocol/roles.ts";

/** Folders, at any depth, that leave to edit the project does not cover. */
export const CLOSED_FOLDERS = [SESSIONS_FOLDER, ".git"];

/** A role's capabilities are the most that it ever has. Each of these is granted action by action. */
const GRANTED: Partial<Record<Capability, (access: NonNullable<AgentAction["access"]>) => boolean>> = {
  edit: ({ project }) => project === true,
  shell: ({ commands = [], snapshot, probe }) => commands.length > 0 || snapshot === true || probe !== undefined,
  web: ({ web }) => web === true,
};

export function hasCapability({ role }: AgentAction, capability: Capability): boolean {
  return (ROLES[role] as readonly Capability[]).includes(capability);
}

export function capabilitiesOf({ role, access = {} }: AgentAction): Capability[] {
  return (ROLES[role] as readonly Capability[]).filter((capability) => GRANTED[capability]?.(access) ?? true);
}

export function mayEditProject(action: AgentAction): boolean {
  return capabilitiesOf(action).includes("edit");
}

export function mayUseWeb(action: AgentAction): boolean {
  return capabilitiesOf(action).includes("web");
}

export function maySnapshot(action: AgentAction): boolean {
  return hasCapability(action, "shell") && action.access?.snapshot === true;
}

export function mayProbe(action: AgentAction): boolean {
  return hasCapability(action, "shell") && action.access?.probe !== undefined;
}

/** The commands that the action's agent may run, each as a whole line. */
export function commandsOf(action: AgentAction): string[] {
  return hasCapability(action, "shell") ? (action.access?.commands ?? []).map((command) => command.trim()) : [];
}
