import { sessionPath } from "../protocol/paths.ts";
import type { Goal, KnowledgeEntry } from "../protocol/records.ts";
import { jsonDocument, jsonLine, oneLine } from "../protocol/text.ts";
import type { View } from "./mode.ts";
import { mustBeWritable } from "./names.ts";
import { sessionState } from "./report.ts";
import type { Scene } from "./turn.ts";

/** Every view but the activity log, which only grows. */
export function renderViews(scene: Scene): View[] {
  const { id } = scene.state;
  return [
    { path: sessionPath(id, "session_state.json"), text: jsonDocument(sessionState(scene.state)) },
    { path: sessionPath(id, "goals.md"), text: goalsText(scene) },
    { path: sessionPath(id, "knowledge_base.md"), text: knowledgeText(scene) },
    ...Object.entries(scene.value(scene.mode.definition.views) ?? {}).map(([path, text]) => ({
      path: mustBeWritable(scene, path),
      text,
    })),
  ];
}

export function goalsText({ state, world }: Scene): string {
  const having = (status: Goal["status"]): Goal[] => state.goals.filter((goal) => goal.status === status);
  return world.render("views/goals", {
    primary: state.topic,
    active: having("active"),
    completed: having("completed"),
    blocked: having("blocked"),
  });
}

/** What every turn starts from: the state, the goals and the last five log entries. */
export function ironRule(scene: Scene): string {
  const { state, world } = scene;
  return world.render("engine/iron-rule", {
    state: jsonLine({ ...sessionState(state), gates: state.gates }),
    goals: goalsText(scene).replace(/^#/gm, "###").trim(),
    recent: state.recent.map(({ ts, agent, summary, result }) => ({ ts, agent, summary, result })),
  });
}

export function knowledge(scene: Scene): KnowledgeEntry[] {
  const entries = scene.state.knowledge.flatMap((ref) => scene.json<KnowledgeEntry[]>(ref));
  return [...new Map(entries.map((entry) => [entry.id, entry])).values()];
}

function knowledgeText(scene: Scene): string {
  const entries = knowledge(scene).map((entry) => ({ ...entry, text: oneLine(entry.text) }));
  const sections = [...new Set(entries.map(({ section }) => section))].map((title) => ({
    title,
    entries: entries.filter(({ section }) => section === title),
  }));
  return scene.world.render("views/knowledge-base", { session: scene.state.id, sections });
}
