import { type Changes, type KnowledgeEntry, oneLine, superseded } from "cs-scientist/mode";
import type { Proven } from "./requirements.ts";
import { type DevContext, designOf, type State } from "./state.ts";

export function recordDecisions(context: DevContext): Changes<State> {
  const entries = designOf(context).decisions.map(({ choice, reason, discarded, trade_off }, at) => ({
    id: idOf(context, "D", at),
    section: "Decisions",
    tag: "DECISION",
    text: `${choice} | Reason: ${reason} | Discarded: ${discarded.join("; ")} | Trade-off: ${trade_off}`,
  }));
  return replace(context, "D", entries);
}

/** A person's check alone verifies nothing. */
export function recordOutcome(context: DevContext, proven: Proven[], limitations: string[]): Changes<State> {
  const requirements = proven.map(({ text, proofs }, at) => {
    const id = idOf(context, "R", at);
    const tag =
      proofs.length > 0 ? `VERIFIED: ${oneLine(proofs.join("; ")).replace(/[[\]]/g, "")}` : `HYPOTHESIS: ${id}`;
    return { id, section: "Requirements", tag, text };
  });
  const limits = limitations.map((text, at) => ({
    id: idOf(context, "L", at),
    section: "Known limitations",
    tag: "LIMITATION",
    text,
  }));
  return [replace(context, "R", requirements), replace(context, "L", limits)];
}

function replace(context: DevContext, kind: string, entries: KnowledgeEntry[]): Changes<State> {
  const dropped = context
    .knowledge()
    .filter(({ id }) => id.startsWith(prefix(context) + kind) && !entries.some((entry) => entry.id === id))
    .map(superseded);
  return entries.length + dropped.length > 0 && { knowledge: [...entries, ...dropped] };
}

function idOf(context: DevContext, kind: string, at: number): string {
  return `${prefix(context)}${kind}${at + 1}`;
}

function prefix({ state }: DevContext): string {
  return state.bugs > 0 ? `B${state.bugs}-` : "";
}
