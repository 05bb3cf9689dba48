import { type Decision, deny, type ToolCall } from "../vocabulary.ts";

const STEERS =
  /cs-scientist(?:\.js|\.cmd)?["']?\s+(?:--session[\s=]+\S+\s+)?["']?(submit|answer|pause|resume|abort|repair|goal|hint|ref|redo|bug|ask|run|start)\b/;

/** Breach 2. */
export function reserveSteering(call: ToolCall): Decision | null {
  const verb = call.kind === "shell" ? STEERS.exec(call.command)?.[1] : undefined;
  if (!verb) return null;
  return deny(
    `\`cs-scientist ${verb}\` is not for agents: results come from the host, and answers and steering from the person. ` +
      "Go on with your own task.",
  );
}
