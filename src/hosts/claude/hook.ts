// The program behind every Claude Code hook and every request of the mod: `node hook.cjs STATE_DIR`, with JSON on stdin.
import { readFileSync, writeSync } from "node:fs";
import { packageRoot } from "../../protocol/package-root.ts";
import { userStateDir } from "../../store/user-state.ts";
import { guardTool } from "../conversation/guard.ts";
import type { Host } from "../conversation/vocabulary.ts";
import { eventOf } from "./events.ts";
import { launcherOf } from "./launcher.ts";
import { outputOf } from "./output.ts";
import type { Payload } from "./payload.ts";

const FITS_ANY_PIPE = 512;

async function main(): Promise<void> {
  const output = JSON.stringify(await answer(JSON.parse(readFileSync(0, "utf8"))));
  if (output === "{}") return;
  // Setting up process.stdout costs milliseconds on every tool call, and only output that can fill the pipe needs it.
  if (Buffer.byteLength(output) <= FITS_ANY_PIPE) writeSync(1, output);
  else process.stdout.write(output);
}

async function answer(payload: Payload): Promise<unknown> {
  const host: Host = {
    name: "claude",
    conversation: payload.session_id,
    cwd: payload.cwd ?? process.cwd(),
    stateDir: process.argv[2] ?? userStateDir(),
    launcher: launcherOf(packageRoot(), payload.tool_name, process.platform),
    pid: Number(process.env.CLAUDE_PID) || undefined,
    planMode: payload.permission_mode === "plan",
  };
  const event = eventOf(payload);
  if (event?.kind === "tool") return outputOf(payload.hook_event_name, await guardTool(host, event));
  return (await import("./hook-events.ts")).answerEvent(host, payload);
}

void main();
