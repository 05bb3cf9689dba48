import { validateKnowledge } from "cs-scientist/evidence";
import { type Changes, type KnowledgeEntry, superseded } from "cs-scientist/mode";
import { recordOf } from "./record.ts";
import { entryLine, knowledgeEntries } from "./report/knowledge.ts";
import type { ResearchRecord } from "./report/record.ts";
import type { Ctx, State } from "./state.ts";

export function recordKnowledge(ctx: Ctx): Changes<State> {
  const known = new Set(ctx.knowledge().map((entry) => JSON.stringify(entry)));
  const changed = entriesOf(ctx, {}).filter((entry) => !known.has(JSON.stringify(entry)));
  return changed.length > 0 && { knowledge: changed };
}

/** What `kb validate` would say if `change` were accepted. It is asked of the author, before any critic is called. */
export function knowledgeProblems(ctx: Ctx, change: Partial<ResearchRecord>): string[] {
  const entries = entriesOf(ctx, change);
  return validateKnowledge(entries.map(entryLine).join("\n")).map(
    ({ code, line, message }) => `${code} at ${entries[line - 1]?.id}: ${message}`,
  );
}

/** A refutation and a decision outlive a redone phase as they are. */
function entriesOf(ctx: Ctx, change: Partial<ResearchRecord>): KnowledgeEntry[] {
  const current = knowledgeEntries({ ...recordOf(ctx), ...change });
  const gone = ctx
    .knowledge()
    .filter(({ id }) => !current.some((entry) => entry.id === id))
    .map((entry) => (/^(?:REFUTED|DECISION)/.test(entry.tag) ? entry : superseded(entry)));
  return [...current, ...gone];
}
