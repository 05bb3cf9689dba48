import { type Decision, deny, type ToolCall } from "../vocabulary.ts";

const STEERS =
  /cs-scientist(?:\.js|\.cmd)?["']?\s+(?:--session[\s=]+\S+\s+)?["']?(submit|answer|pause|resume|abort|repair|goal|hint|ref|redo|bug|ask|run|start|allow-host)\b/;

const APPROVES = /cs-scientist.*\s["']?(--allow-command)\b/s;

/** Breach 2. */
export function reserveSteering(call: ToolCall): Decision | null {
  const verb = call.kind === "shell" ? (STEERS.exec(call.command) ?? APPROVES.exec(call.command))?.[1] : undefined;
  if (!verb) return null;
  return deny(
    `\`cs-scientist ${verb}\` is not for agents: results come from the host, and answers, approvals and steering from the person. ` +
      "Go on with your own task.",
  );
}
