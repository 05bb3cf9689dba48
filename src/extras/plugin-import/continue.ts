import { PLUGIN_MODES, phaseOf } from "../../../migrations/plugin-folders.ts";
import { setGoal } from "../../engine/goals.ts";
import type { Inheritance } from "../../engine/inheritance.ts";
import type { Turn } from "../../engine/turn.ts";
import { MANUAL } from "../../protocol/action.ts";
import { badInput } from "../../protocol/fault.ts";
import { hashOf } from "../../protocol/hash.ts";
import { sessionPath } from "../../protocol/paths.ts";
import type { Flags } from "../../protocol/settings.ts";
import { oneLine, plural } from "../../protocol/text.ts";
import { continuationOf, copiesPath, lostJournal } from "../../runtime/no-journal.ts";
import { start } from "../../runtime/start.ts";
import type { Place } from "../../store/project.ts";
import { type Folder, readFolder } from "./read.ts";

const ALL_CLAIMS = "inherited/claims.md";
/** Of claims in a prompt. The rest are a file away. */
const MOST_CHARACTERS = 12_000;
const CLAIM_CHARACTERS = 600;

/** The session that continues a folder with no journal, made if there is none yet. The folder is only read. */
export async function continueFolder(from: Place, settings: Flags = {}): Promise<{ place: Place; notices: string[] }> {
  const earlier = lostJournal(from) ? null : continuationOf(from);
  if (earlier) return { place: earlier, notices: [`${from.id} is already continued as ${earlier.id}.`] };

  const folder = readFolder(from);
  const { mode, topic } = folder.state;
  const stateFile = sessionPath(from.id, "session_state.json");
  if (!PLUGIN_MODES.includes(mode)) {
    const found = mode ? `the mode "${oneLine(mode, 40)}"` : "no mode";
    throw badInput(`${from.id} has ${found}. Set "mode" in ${stateFile} to one of: ${PLUGIN_MODES.join(", ")}.`);
  }
  if (!topic) throw badInput(`${from.id} has no topic and no primary goal. Set "topic" in ${stateFile}.`);
  // As bytes, so that a topic such as "notes.md" is not taken for a file.
  const place = await start(from.root, { mode, topic: Buffer.from(topic), settings }, MANUAL, {
    existing: () => continuationOf(from),
    inherit: (turn) => inherit(turn, folder),
  });
  const taken = `its topic, ${plural(folder.goals.length, "goal")} and ${plural(folder.claims.length, "claim")}`;
  const notice = `${from.id} has no journal and stays as it is. ${place.id} starts from ${taken}, none counted as verified.`;
  return { place, notices: [notice, ...folder.remarks] };
}

function inherit(turn: Turn, folder: Folder): void {
  const { id } = folder.place;
  const copies: Inheritance["copies"] = {};
  const masked: Record<string, string> = {};
  for (const [name, bytes] of folder.originals) {
    const copy = turn.store(`${copiesPath(id)}/${name}`, turn.world.mask?.(bytes, true) ?? bytes);
    copies[name] = copy;
    if (copy.hash !== hashOf(bytes)) masked[name] = hashOf(bytes);
  }
  // Masked before it is shortened, since half a secret is not recognised.
  const said = { claims: folder.claims, state: folder.state, primaryGoal: folder.primaryGoal };
  const { claims: found, state, primaryGoal } = turn.world.maskJson?.(said) ?? said;
  const claims = found.map(({ tag, detail, text }) => ({
    was: [tag?.toLowerCase() ?? "nothing", oneLine(detail)].filter(Boolean).join(": "),
    text: oneLine(text),
  }));
  const render = (shown: typeof claims): string =>
    turn.world.render("extras/inherited", {
      folder: oneLine(id),
      phase: oneLine(state.phase, CLAIM_CHARACTERS),
      next: oneLine(state.next_action, CLAIM_CHARACTERS),
      verifier: oneLine(state.verifier, CLAIM_CHARACTERS),
      primary: oneLine(primaryGoal) !== oneLine(state.topic) && oneLine(primaryGoal, CLAIM_CHARACTERS),
      claims: shown,
      more: claims.length - shown.length,
      file: sessionPath(turn.state.id, ALL_CLAIMS),
    });
  let room = MOST_CHARACTERS;
  const fitting = claims
    .map(({ was, text }) => ({ was: oneLine(was, CLAIM_CHARACTERS), text: oneLine(text, CLAIM_CHARACTERS) }))
    .filter(({ was, text }) => {
      room -= was.length + text.length;
      return room >= 0;
    });
  const value: Inheritance = {
    folder: id,
    copies,
    ...(Object.keys(masked).length > 0 && { masked }),
    claims: turn.store(ALL_CLAIMS, render(claims)),
    note: { title: "Earlier work, unchecked", text: turn.keep("inherited.md", render(fitting)) },
  };
  turn.emit({ type: "remembered", key: "inheritance", value });
  inheritGoals(turn, folder);
}

function inheritGoals(turn: Turn, { goals }: Folder): void {
  for (const goal of goals) {
    const named = phaseOf(turn.mode.name, goal.phase ?? "");
    const phase = turn.mode.graph.phases.includes(named) ? named : phaseOf(turn.mode.name, "");
    const done = goal.status === "completed";
    const closed = done && { detail: `Unchecked: ${goal.detail ?? "reported done"}`, when: goal.when || phase };
    setGoal(turn, { ...goal, phase, ...closed });
  }
}
