import { join } from "node:path";
import { render } from "../../loader/render.ts";
import { plural } from "../../protocol/text.ts";
import { ADR_FOLDER, ADR_FOLDERS, storedDecisions } from "./decisions.ts";
import { expectedFiles, type Item } from "./expected.ts";
import { firstThere } from "./files.ts";
import { ignoreRule, rulesAsGitReads, type SessionsInGit, sessionsInGit } from "./ignore-sessions.ts";

export type Offer = "ignore" | "agents" | "adr";

export interface Health {
  root: string;
  items: Item[];
  sessions_in_git: SessionsInGit;
  gitignore_unreadable: boolean;
  offers: Offer[];
}

/** Only reads. */
export async function checkHealth(root: string): Promise<Health> {
  const items = [...expectedFiles(root), ...decisionRecords(root)];
  const sessions = await sessionsInGit(root);
  const lacks = (id: string): boolean => items.some((item) => item.id === id && item.found === null);
  const due: Record<Offer, boolean> = {
    ignore: sessions === "exposed" && ignoreRule(root) !== null,
    agents: lacks("agents"),
    adr: lacks("adr"),
  };
  return {
    root,
    items,
    sessions_in_git: sessions,
    gitignore_unreadable: rulesAsGitReads(join(root, ".gitignore")) === null,
    offers: (Object.keys(due) as Offer[]).filter((offer) => due[offer]),
  };
}

export function checklistText({ root, items, sessions_in_git, gitignore_unreadable }: Health): string {
  const width = Math.max(...items.map(({ name, found }) => (found ? 0 : name.length)));
  const rows = items.map(({ name, found, purpose }) => ({ found, purpose, name: name.padEnd(width) }));
  return render("health/checklist", { root, rows, [sessions_in_git]: true, gitignore_unreadable }).trimEnd();
}

/** One line, for a session that starts without waiting. `command` gives the rest. */
export function summaryText({ items, sessions_in_git }: Health, command: string): string {
  const missing = items.filter(({ found }) => found === null).map(({ name }) => name);
  const exposed = sessions_in_git === "exposed";
  const healthy = missing.length === 0 && !exposed;
  return render("health/summary", { healthy, missing: missing.join(", "), exposed, command }).trimEnd();
}

/** Expected only once there is something to put in it. */
function decisionRecords(root: string): Item[] {
  const found = firstThere(root, ADR_FOLDERS);
  const stored = found ? 0 : storedDecisions(root).length;
  if (!found && stored === 0) return [];
  const purpose = found ? "design decisions" : `a home for ${plural(stored, "design decision")} from your sessions`;
  return [{ id: "adr", kind: "any", name: ADR_FOLDER, found, purpose }];
}
