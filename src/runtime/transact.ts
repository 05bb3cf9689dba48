import { takeInGoals } from "../engine/goals.ts";
import { repromptWorkers } from "../engine/prompts.ts";
import { isRecorded, recordMode } from "../engine/record-mode.ts";
import { isFinished, type State } from "../engine/state.ts";
import { Turn } from "../engine/turn.ts";
import { renderViews } from "../engine/views.ts";
import { guardTurn, type LoadedMode } from "../loader/guard.ts";
import { hasCode, modeWithoutCode, sessionMode } from "../loader/load.ts";
import { refused } from "../protocol/fault.ts";
import { readGoalLines } from "../protocol/goals-file.ts";
import { sessionPath } from "../protocol/paths.ts";
import { decodeText } from "../protocol/text.ts";
import { localIso } from "../protocol/time.ts";
import { restoreBackup } from "../store/backup.ts";
import { mustHaveNoLinks } from "../store/bounds.ts";
import { commit } from "../store/commit.ts";
import { markForeign, readForeign } from "../store/foreign.ts";
import { peek } from "../store/load.ts";
import { LockHeld, withFreeLock, withLock } from "../store/lock.ts";
import { loadForWriting } from "../store/mend.ts";
import { type Place, sessionDir } from "../store/project.ts";
import { setAside } from "../store/set-aside.ts";
import { type Inspection, inspectViews, logPath, mustHaveIronRuleFiles } from "../store/views.ts";
import { adopt, mustStayInBounds } from "./adopt.ts";
import { maskResultFile } from "./agents-text.ts";
import { settleOrPause } from "./mode-faults.ts";
import { worldOf } from "./world.ts";

export interface Outcome<T> {
  value: T;
  state: State;
  /** Lines for the person. */
  notices: string[];
  /** The views that had to be written again. */
  rebuilt: string[];
}

interface Options {
  repairing?: boolean;
  /** False throws `LockHeld` instead of waiting for the lock. */
  patient?: boolean;
  onNotices?(lines: string[]): void;
  /** In place of the session's own. It is not recorded. */
  mode?: LoadedMode;
}

/** One turn of the cycle under the lock: load, check the views, decide, settle, commit. If `decide` throws, nothing moves. */
export async function transact<T>(
  place: Place,
  decide: (turn: Turn) => T,
  { repairing = false, patient = true, onNotices, mode: given }: Options = {},
): Promise<Outcome<T>> {
  const restored = repairing && restoreBackup(place);
  const mode = given ?? (await sessionMode(place));
  const migration = peek(place).graph?.release ? await import("../../migrations/0.1.0/upgrade.ts") : null;
  return (patient ? withLock : withFreeLock)(sessionDir(place), () => {
    mustHaveNoLinks(place, { whole: false });
    const { state, head, log, notices } = loadForWriting(place);
    if (!given && mode.source?.hash !== state.modeCopy?.hash)
      throw refused(`The mode of ${place.id} has just been replaced. Try again.`);
    const foreign = readForeign(place);
    if (foreign) {
      mustHaveNoLinks(place, { whole: true });
      mustStayInBounds(place, state);
    }
    if (!repairing) mustHaveIronRuleFiles(place);
    const turn = new Turn(state, now(state), worldOf(place, state.settings), mode);
    const { outdated, edited } = inspectViews(place, state, repairing ? null : log, repairing);
    for (const notice of notices) report(turn, notice);
    if (restored) report(turn, `${place.id} is restored from its copy. To go on: cs-scientist resume`);
    // A finished session is brought up to date, and adopted, only if this turn reopens it.
    let adopting = foreign?.adopted === false;
    const takeUp = (): void => {
      if (isFinished(turn.state) || !hasCode(mode)) return;
      if (!given && !isRecorded(turn.state, mode)) {
        const isReleased = turn.state.graph?.release;
        recordMode(turn, turn.state.modeCopy);
        if (isReleased) migration?.upgrade(turn);
      }
      if (adopting) adopt(place, turn);
      adopting = false;
    };
    const value = guardTurn(turn, () => {
      takeUp();
      takeInEdits(place, turn, edited);
      const decided = decide(turn);
      takeUp();
      return decided;
    });
    if (hasCode(mode)) settleOrPause(turn);
    if (foreign)
      mustStayInBounds(
        place,
        turn.state,
        [...turn.outputs, ...renderViews(turn)].map(({ path }) => path),
      );
    // A worker that was stopped may have written its result all the same.
    for (const event of turn.events)
      if (event.type === "action_withdrawn" || event.type === "action_released") maskResultFile(place, state, event.id);
    const idle = turn.events.length === 0 && outdated.size === 0 && log !== null;
    const after = idle ? state : finish(place, turn, head, outdated);
    if (foreign?.adopted === false && !adopting) markForeign(place, { adopted: true });
    const announced = turn.events.flatMap((event) => (event.type === "announced" ? [event.text] : []));
    onNotices?.(announced);
    return { value, state: after, notices: announced, rebuilt: [...outdated] };
  });
}

/** For a turn that takes no step. It runs none of a user's code, so it works however broken or untrusted that is. */
export async function transactWithoutCode<T>(place: Place, decide: (turn: Turn) => T): Promise<Outcome<T>> {
  const state = peek(place);
  return transact(place, decide, { mode: state.modeCopy ? modeWithoutCode(state) : undefined });
}

/** A turn that only takes in edits, unless another process holds the lock. */
export async function transactIfFree(place: Place): Promise<void> {
  await transact(place, () => undefined, { patient: false }).catch((error) => {
    if (!(error instanceof LockHeld)) throw error;
  });
}

export function finish(place: Place, turn: Turn, head: string | null, outdated: Set<string>): State {
  if (turn.events.length > 0) turn.state = { ...turn.state, updatedAt: turn.at };
  return commit(place, { turn, head, views: guardTurn(turn, () => renderViews(turn)), outdated });
}

/** The clock may be set back; the journal's times never are. */
function now({ updatedAt }: State): string {
  return localIso(new Date(Math.max(Date.now(), Date.parse(updatedAt))));
}

function takeInEdits(place: Place, turn: Turn, edited: Inspection["edited"]): void {
  // A journal can call any file a view, and only what is about to be written again needs a copy.
  const views = edited.length > 0 ? [logPath(place), ...renderViews(turn).map(({ path }) => path)] : [];
  for (const { path, content } of edited.filter((each) => views.includes(each.path))) {
    const kept = setAside(place, path, content);
    if (path === sessionPath(place.id, "goals.md")) {
      takeInGoals(turn, readGoalLines(decodeText(content)));
      turn.log("goal_update", `Took in goals.md; the file as edited is ${kept}.`);
      if (hasCode(turn.mode)) repromptWorkers(turn);
    } else {
      report(turn, `${path} was edited and has been rebuilt from the journal; the edited file is ${kept}.`);
    }
  }
}

function report(turn: Turn, notice: string): void {
  turn.log("session_resume", notice, "repaired");
  turn.announce(notice);
}
