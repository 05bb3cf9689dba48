// What judges have held against a piece of work. It keeps failed work from a second judge, and tells the next one
// what to close. `key` names the work; `shown` is all that its judge is shown of it.
import { type AgentAction, slotOf } from "../protocol/action.ts";
import type { FailedVersion } from "../protocol/events.ts";
import { jsonDocument, oneLine } from "../protocol/text.ts";
import type { Verdict } from "../protocol/verdict.ts";
import { fingerprint, isSameWork } from "./fingerprint.ts";
import type { Scene, Turn } from "./turn.ts";

/** Call it once the judge's result is accepted. */
export function recordFailedVersion(
  turn: Turn,
  key: string,
  action: AgentAction,
  { shown, objections, asks = false }: { shown: string; objections: string[]; asks?: boolean },
): void {
  const version = {
    fingerprint: fingerprint(shown),
    ...(action.branch && { branch: action.branch }),
    result: turn.result(slotOf(action)),
    objections: turn.keep("objections.json", jsonDocument(objections)),
    asks,
    heard: action.heard ?? 0,
  };
  turn.emit({ type: "version_failed", key, version });
}

/** The same for a critic's verdict other than PASS. */
export function recordObjections(turn: Turn, key: string, action: AgentAction, shown: string, verdict: Verdict): void {
  const { criteria, failures, questions } = verdict;
  const unlisted = criteria.filter(
    ({ id, met }) => !met && !failures.some(({ text }) => new RegExp(`\\b${id}\\b`).test(text)),
  );
  const objections = [
    ...failures.map(({ text }) => text),
    ...unlisted.map(({ id, reason }) => `${id}: ${reason}`),
    ...questions.map((text) => `Open question: ${text}`),
  ];
  recordFailedVersion(turn, key, action, { shown, objections, asks: verdict.verdict === "HUMAN_REQUIRED" });
}

/** After a pass. The failed versions are still known, should one come back. */
export function closeObjections(turn: Turn, key: string): void {
  if (openVersions(turn, key).length > 0) turn.emit({ type: "objections_closed", key });
}

/** The verdicts that stand against this very work. A judge's question stands only until the user has spoken. */
export function failedBefore(scene: Scene, key: string, shown: string): FailedVersion[] {
  const versions = scene.state.failedVersions[key] ?? [];
  const print = versions.length > 0 ? fingerprint(shown) : "";
  return versions.filter(
    (version) =>
      isSameWork(version.fingerprint, print) && !version.overruled && !(version.asks && userSpokeSince(scene, version)),
  );
}

/** Makes these the latest failures again, since their version is back. */
export function reopenObjections(turn: Turn, key: string, versions: FailedVersion[]): void {
  for (const { closed: _, ...version } of versions) turn.emit({ type: "version_failed", key, version });
}

/** Tells the next worker why its work came back with no new verdict. */
export function unchangedNote(scene: Scene, gate: string, versions: FailedVersion[]): { title: string; text: string } {
  const text = scene.world.render("engine/unchanged", { objections: objectionsOf(scene, versions) });
  return { title: `The work is unchanged since it failed ${gate}`, text };
}

export function userSpokeSince({ state }: Scene, { heard }: FailedVersion): boolean {
  return state.userWords.length > heard;
}

export function openVersions({ state }: Scene, key: string): FailedVersion[] {
  return (state.failedVersions[key] ?? []).filter(({ closed }) => !closed);
}

export function objectionsOf(scene: Scene, versions: FailedVersion[]): string[] {
  return [...new Set(versions.flatMap(({ objections }) => scene.json<string[]>(objections)))];
}

/** One criterion for each open objection, to follow the critic's own. `concerns` picks the failures for this critic. */
export function objectionCriteria(
  scene: Scene,
  key: string,
  shown: string,
  concerns: (version: FailedVersion) => boolean = () => true,
): string[] {
  const open = openVersions(scene, key).filter(concerns);
  const print = open.length > 0 ? fingerprint(shown) : "";
  const unanswered = objectionsOf(
    scene,
    open.filter((version) => isSameWork(version.fingerprint, print)),
  );
  return objectionsOf(scene, open).map((text) => {
    const how = unanswered.includes(text)
      ? " (the work is unchanged but for white space, so only that or the user's words can close it)"
      : "";
    return `An earlier critic's objection is closed${how}: ${oneLine(text)}`;
  });
}
