import { readJsonIfSound, writeWhole } from "./files.ts";
import { projectStateFile } from "./user-state.ts";

// The private hosts that the user has allowed for one project. Outside it, so that a repository cannot allow its own.

export function projectHosts(root: string): string[] {
  return readJsonIfSound<string[]>(hostsFile(root)) ?? [];
}

export function setProjectHosts(root: string, hosts: string[]): void {
  writeWhole(hostsFile(root), JSON.stringify([...new Set(hosts)]));
}

function hostsFile(root: string): string {
  return projectStateFile(root, "allowed-hosts.json");
}
