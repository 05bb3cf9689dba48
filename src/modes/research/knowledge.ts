import { knowledge, superseded } from "../../engine/views.ts";
import { validateKnowledge } from "../../protocol/knowledge-file.ts";
import type { KnowledgeEntry } from "../../protocol/records.ts";
import { oneLine } from "../../protocol/text.ts";
import type { ResearchScene, ResearchTurn } from "./memory.ts";
import { recordOf } from "./record.ts";
import { type Findings, knowledgeEntries } from "./report/index.ts";

export function recordKnowledge(turn: ResearchTurn): void {
  const known = new Set(knowledge(turn).map((entry) => JSON.stringify(entry)));
  const changed = entriesOf(turn, {}).filter((entry) => !known.has(JSON.stringify(entry)));
  if (changed.length > 0) turn.know(changed);
}

/** What `kb validate` would say if `change` were accepted. It is asked of the author, before any critic is called. */
export function knowledgeProblems(scene: ResearchScene, change: Partial<Findings>): string[] {
  const entries = entriesOf(scene, change);
  const lines = entries.map(({ id, tag, text }) => `- [${tag}] ${oneLine(text)} <!-- id: ${id} -->`);
  return validateKnowledge(lines.join("\n")).map(
    ({ code, line, message }) => `${code} at ${entries[line - 1]?.id}: ${message}`,
  );
}

/** A refutation and a decision outlive a redone phase as they are. */
function entriesOf(scene: ResearchScene, change: Partial<Findings>): KnowledgeEntry[] {
  const current = knowledgeEntries({ ...recordOf(scene), ...change });
  const gone = knowledge(scene)
    .filter(({ id }) => !current.some((entry) => entry.id === id))
    .map((entry) => (/^(?:REFUTED|DECISION)/.test(entry.tag) ? entry : superseded(entry)));
  return [...current, ...gone];
}
