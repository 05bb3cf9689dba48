import { shortHash } from "../protocol/hash.ts";
import { readIfThere, writeWhole } from "./files.ts";
import { projectStateFile } from "./user-state.ts";

// One file for each command, outside the project, so that a repository cannot approve its own.

export function isApproved(root: string, command: string): boolean {
  return readIfThere(approvalFile(root, command))?.toString() === command;
}

export function approve(root: string, commands: string[]): void {
  for (const command of commands) writeWhole(approvalFile(root, command), command);
}

function approvalFile(root: string, command: string): string {
  return projectStateFile(root, `approved/${shortHash(command)}.txt`);
}
