import { shortHash } from "../protocol/hash.ts";
import { readIfThere, readJsonIfSound, writeWhole } from "./files.ts";
import { projectStateFile } from "./user-state.ts";
import { homeOf } from "./worktrees.ts";

// The commands and private hosts that the user has allowed for one project. They are kept outside it, so that a
// repository cannot allow its own. Each command has a file.

const HOSTS = "allowed-hosts.json";

export function isApproved(root: string, command: string): boolean {
  return readIfThere(approvalFile(root, command))?.toString() === command;
}

export function approve(root: string, commands: string[]): void {
  for (const command of commands) writeWhole(approvalFile(root, command), command);
}

function approvalFile(root: string, command: string): string {
  return projectStateFile(homeOf(root), `approved/${shortHash(command)}.txt`);
}

export function projectHosts(root: string): string[] {
  return readJsonIfSound<string[]>(projectStateFile(homeOf(root), HOSTS)) ?? [];
}

export function setProjectHosts(root: string, hosts: string[]): void {
  writeWhole(projectStateFile(homeOf(root), HOSTS), JSON.stringify([...new Set(hosts)]));
}
