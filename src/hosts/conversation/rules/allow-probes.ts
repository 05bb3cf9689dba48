import type { AgentAction } from "../../../protocol/action.ts";
import { mayProbe } from "../../access.ts";
import { OWN_LINE_TIMEOUT_MS, PROBE_LINE, parseOwnLine } from "../../own-lines.ts";
import type { Session } from "../session.ts";
import type { Decision } from "../vocabulary.ts";
import { plainLauncher } from "./allow-snapshots.ts";

/** Null for any other command. The runtime itself judges the path. */
export function allowProbes({ host, place }: Session, action: AgentAction, line: string): Decision | null {
  const asked = mayProbe(action) ? parseOwnLine(PROBE_LINE, line, place.id) : null;
  if (!asked) return null;
  const command = `${host.launcher ?? plainLauncher(process.platform)} probe --session ${place.id} -- ${asked.word}`;
  return { kind: "run", command, timeoutMs: OWN_LINE_TIMEOUT_MS };
}
