import { knowledge, superseded } from "../../engine/views.ts";
import type { KnowledgeEntry } from "../../protocol/records.ts";
import { oneLine } from "../../protocol/text.ts";
import { type DevScene, type DevTurn, designOf } from "./memory.ts";
import type { Proven } from "./proofs.ts";

export function recordDecisions(turn: DevTurn): void {
  const entries = designOf(turn).decisions.map(({ choice, reason, discarded, trade_off }, at) => ({
    id: idOf(turn, "D", at),
    section: "Decisions",
    tag: "DECISION",
    text: `${choice} | Reason: ${reason} | Discarded: ${discarded.join("; ")} | Trade-off: ${trade_off}`,
  }));
  replace(turn, "D", entries);
}

/** A person's check alone verifies nothing. */
export function recordOutcome(turn: DevTurn, proven: Proven[], limitations: string[]): void {
  const requirements = proven.map(({ text, proofs }, at) => {
    const id = idOf(turn, "R", at);
    const tag =
      proofs.length > 0 ? `VERIFIED: ${oneLine(proofs.join("; ")).replace(/[[\]]/g, "")}` : `HYPOTHESIS: ${id}`;
    return { id, section: "Requirements", tag, text };
  });
  const limits = limitations.map((text, at) => ({
    id: idOf(turn, "L", at),
    section: "Known limitations",
    tag: "LIMITATION",
    text,
  }));
  replace(turn, "R", requirements);
  replace(turn, "L", limits);
}

function replace(turn: DevTurn, kind: string, entries: KnowledgeEntry[]): void {
  const dropped = knowledge(turn)
    .filter(({ id }) => id.startsWith(prefix(turn) + kind) && !entries.some((entry) => entry.id === id))
    .map(superseded);
  if (entries.length + dropped.length > 0) turn.know([...entries, ...dropped]);
}

function idOf(scene: DevScene, kind: string, at: number): string {
  return `${prefix(scene)}${kind}${at + 1}`;
}

function prefix({ memory }: DevScene): string {
  return memory.bugs > 0 ? `B${memory.bugs}-` : "";
}
