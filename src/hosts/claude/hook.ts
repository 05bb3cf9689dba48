// The program behind every Claude Code hook: `node hook.cjs STATE_DIR`, with the event on stdin.
import { readFileSync, writeSync } from "node:fs";
import { dirname } from "node:path";
import { userStateDir } from "../../store/user-state.ts";
import { decide } from "../conversation/decide.ts";
import type { Host } from "../conversation/vocabulary.ts";
import { callThatStarted } from "./agent-record.ts";
import { eventOf } from "./events.ts";
import { launcherOf } from "./launcher.ts";
import { outputOf } from "./output.ts";
import type { Payload } from "./payload.ts";

/** Claude Code cuts a hook's text at 10,000 characters, and notices share the space. */
const DISPLAY_LIMIT = 9000;
const FITS_ANY_PIPE = 512;

async function main(): Promise<void> {
  const payload: Payload = JSON.parse(readFileSync(0, "utf8"));
  const event = eventOf(payload);
  const onScreen = !process.env.CLAUDE_CODE_ENTRYPOINT?.startsWith("sdk");
  if (!event) return;
  const host: Host = {
    name: "claude",
    conversation: payload.session_id,
    cwd: payload.cwd ?? process.cwd(),
    stateDir: process.argv[2] ?? userStateDir(),
    launcher: launcherOf(dirname(import.meta.dirname), payload.tool_name, process.platform),
    pid: Number(process.env.CLAUDE_PID) || undefined,
    displayLimit: onScreen ? DISPLAY_LIMIT : 0,
    speaks: onScreen,
    callThatStarted: (instance) => callThatStarted(payload.transcript_path, instance),
  };
  const output = JSON.stringify(outputOf(payload.hook_event_name, host, await decide(host, event), payload.delta));
  if (output === "{}") return;
  // Setting up process.stdout costs milliseconds on every tool call, and only output that can fill the pipe needs it.
  if (Buffer.byteLength(output) <= FITS_ANY_PIPE) writeSync(1, output);
  else process.stdout.write(output);
}

void main();
