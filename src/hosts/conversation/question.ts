import { readFileSync } from "node:fs";
import { join } from "node:path";
import { dueActions } from "../../engine/actions.ts";
import type { State } from "../../engine/state.ts";
import type { HumanAction } from "../../protocol/action.ts";
import { peek } from "../../store/load.ts";
import { type Place, sessionDir } from "../../store/project.ts";
import { askingStep, howToReply } from "../answering.ts";
import type { Host, Order } from "./vocabulary.ts";

const OUTSIDE = "The runtime runs these commands outside your host's sandbox.";

export function openQuestion(state: State): HumanAction | undefined {
  return dueActions(state).find((action) => action.kind === "human_gate");
}

export function questionOf(host: Host, place: Place, action: HumanAction): Order {
  const state = peek(place);
  const text = readFileSync(join(sessionDir(place), action.prompt.path), "utf8").trim();
  const approves = action.interruption?.kind === "approve_command" || askingStep(state, action)?.approves;
  const outside = host.sandboxed && approves && OUTSIDE;
  return { kind: "ask", id: action.id, text: [text, outside, howToReply(state, action)].filter(Boolean).join("\n\n") };
}
