import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { runCommand } from "../../evidence/command.ts";
import type { Settings } from "../../protocol/settings.ts";
import { isApproved } from "../../store/approvals.ts";
import { worktreeEnvironment } from "../worktree/environment.ts";
import type { Findings } from "./report.ts";

const TAIL_CHARACTERS = 2000;

export interface Rerun {
  /** Asked about each command that the user has not approved for this project. The journal's approvals do not count. */
  allows(command: string): Promise<boolean>;
  signal: AbortSignal;
  onProgress(command: string): void;
}

/** Runs the verifier commands on the project as it is now. */
export async function rerun(
  root: string,
  commands: string[],
  limits: Settings["limits"],
  { allows, signal, onProgress }: Rerun,
  findings: Findings,
): Promise<void> {
  const scratch = mkdtempSync(join(tmpdir(), "cs-scientist-verify-"));
  try {
    for (const [at, command] of commands.entries()) {
      if (signal.aborted || !(isApproved(root, command) || (await allows(command)))) {
        const why = signal.aborted
          ? "verify was interrupted"
          : "it is not approved. Give its exact text to --allow-command";
        findings.checked("run", `\`${command}\` was not run: ${why}.`);
        continue;
      }
      onProgress(command);
      const { exitCode, timedOut, outputFile } = await runCommand(command, {
        cwd: root,
        outputFile: join(scratch, `output-${at}.txt`),
        timeoutMs: limits.command_seconds * 1000,
        maxBytes: limits.output_bytes,
        signal,
        env: { ...worktreeEnvironment(root), CS_SCIENTIST_AGENT: "1" },
      });
      if (exitCode === 0) {
        findings.checked("run");
        continue;
      }
      const fate = timedOut ? "ran out of time" : exitCode === null ? "was ended" : `exited with ${exitCode}`;
      const tail = readFileSync(outputFile, "utf8").slice(-TAIL_CHARACTERS).trim();
      findings.checked("run", `\`${command}\` ${fate}.\n${tail}`.trim());
    }
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
