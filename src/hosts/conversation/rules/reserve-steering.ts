import { type Decision, deny, type ToolCall } from "../vocabulary.ts";

const STEERS =
  /cs-scientist(?:\.js|\.cmd|\.ps1)?["']?\s+(?:--session[\s=]+\S+\s+)?["']?(submit|answer|pause|resume|abort|repair|goal|hint|ref|redo|bug|ask|run|start|allow-host|conversation-loop)\b/i;

const APPROVES = /cs-scientist.*\s["']?(--allow-command)\b/is;

/** An agent may not answer, approve or steer by the command line. On Windows and macOS, a name works in any case. */
export function reserveSteering(call: ToolCall): Decision | null {
  const verb = call.kind === "shell" ? (STEERS.exec(call.command) ?? APPROVES.exec(call.command))?.[1] : undefined;
  if (!verb) return null;
  return deny(
    `\`cs-scientist ${verb}\` is not for agents: results come from the host, and answers, approvals and steering from the person. ` +
      "Go on with your own task.",
  );
}
