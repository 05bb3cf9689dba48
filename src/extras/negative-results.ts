import { failedSources } from "../engine/sources.ts";
import { hidesWork } from "../engine/state.ts";
import type { Scene } from "../engine/turn.ts";
import { knowledge } from "../engine/views.ts";
import { render } from "../loader/render.ts";
import { type Action, type Ref, slotOf } from "../protocol/action.ts";
import type { Event, Failure } from "../protocol/events.ts";
import { readLooseJson } from "../protocol/loose-json.ts";
import { oneLine } from "../protocol/text.ts";
import { objections, readVerdict } from "../protocol/verdict.ts";
import { sceneOf } from "../runtime/world.ts";
import type { Place } from "../store/project.ts";
import { fold, trustedJournal } from "../store/replay.ts";

interface FailedGate {
  gate: string;
  verdict: string;
  action: string;
  branch: string | null;
  /** The judge's own words; null while they could give away what the mode hides. */
  failures: string[] | null;
}

export interface NegativeResults {
  session: string;
  refuted: { id: string; claim: string; reason: string }[];
  failed_gates: FailedGate[];
  discarded: { id: string; options: string; chosen: string; reason: string }[];
  lost_branches: { branch: string; receipt: Failure }[];
  dropped_sources: { location: string; reason: string }[];
}

const DECISION = /^(.*?) \| Reason: (.*?) \| Discarded: (.*?) \| Trade-off: /s;

/** Read from the whole journal, so a failure that was mended later is still here. */
export function negativeResults(place: Place): NegativeResults {
  const { lines } = trustedJournal(place);
  const state = fold(lines);
  const scene = sceneOf(place, state);
  const events = lines.flatMap(({ commit }) => commit.events);
  const entries = knowledge(scene);
  return {
    session: place.id,
    refuted: entries
      .filter(({ tag }) => tag.startsWith("REFUTED"))
      .map(({ id, tag, text }) => ({ id, claim: oneLine(text), reason: tag.replace(/^REFUTED:? */, "") })),
    failed_gates: failedGates(scene, events),
    discarded: entries.flatMap(({ id, text }) => {
      const [, chosen = "", reason = "", options] = DECISION.exec(oneLine(text)) ?? [];
      return options ? [{ id, options, chosen, reason }] : [];
    }),
    lost_branches: lostBranches(events),
    dropped_sources: failedSources(scene),
  };
}

export function negativeResultsText(results: NegativeResults): string {
  const none = Object.values(results).every((value) => !Array.isArray(value) || value.length === 0);
  const withheld = results.failed_gates.some(({ failures }) => failures === null);
  return render("extras/negative-results", { ...results, none, withheld });
}

function failedGates(scene: Scene, events: Event[]): FailedGate[] {
  const actions = new Map<string, Action>();
  const replies = new Map<string, Ref>();
  const failed = new Map<string, FailedGate>();
  for (const event of events) {
    if (event.type === "action_opened") actions.set(event.action.id, event.action);
    if (event.type === "result_accepted") replies.set(event.id, event.result);
    // One critic may decide several gates, and is listed under the first.
    if (event.type !== "gate_judged" || event.verdict === "PASS" || failed.has(event.action)) continue;
    const { gate, verdict, action } = event;
    failed.set(action, { gate, verdict, action, branch: actions.get(action)?.branch ?? null, failures: null });
  }
  return [...failed.values()].map((each) => {
    const reply = replies.get(each.action);
    return hidesWork(scene.state) ? each : { ...each, failures: reply ? failuresIn(scene.read(reply)) : [] };
  });
}

/** A critic's failures and questions, or an evaluator's fixes. */
function failuresIn(reply: string): string[] {
  const verdict = readVerdict(reply, null, 0);
  if ("value" in verdict) return objections(verdict.value);
  const json = readLooseJson(reply);
  const { fixes = [] } = ("value" in json ? json.value : {}) as { fixes?: { dimension: string; fix: string }[] };
  return fixes.map(({ dimension, fix }) => `[${dimension}] ${fix}`);
}

function lostBranches(events: Event[]): NegativeResults["lost_branches"] {
  let step = "";
  return events.flatMap((event) => {
    if (event.type === "step_entered") step = event.step;
    if (event.type !== "branch_lost") return [];
    return [{ branch: slotOf({ step, branch: event.branch }), receipt: event.receipt }];
  });
}
