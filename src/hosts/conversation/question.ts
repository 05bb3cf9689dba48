import { readFileSync } from "node:fs";
import { join } from "node:path";
import { dueActions } from "../../engine/actions.ts";
import type { State } from "../../engine/state.ts";
import type { HumanAction } from "../../protocol/action.ts";
import { type Place, sessionDir } from "../../store/project.ts";
import { howToReply } from "../answering.ts";
import type { Host, Order } from "./vocabulary.ts";

/** The questions whose answer can let the runtime run a command. */
const APPROVES = ["APPROVE_COMMAND", "PLAN", "EXPERIMENT"];
const OUTSIDE = "The runtime runs these commands outside your host's sandbox.";

export function openQuestion(state: State): HumanAction | undefined {
  return dueActions(state).find((action) => action.kind === "human_gate");
}

export function questionOf(host: Host, place: Place, action: HumanAction): Order {
  const { id, gateId } = action;
  const text = readFileSync(join(sessionDir(place), action.prompt.path), "utf8").trim();
  const outside = host.sandboxed && action.options && APPROVES.includes(gateId) && OUTSIDE;
  return { kind: "ask", id, text: [text, outside, howToReply(action)].filter(Boolean).join("\n\n") };
}
