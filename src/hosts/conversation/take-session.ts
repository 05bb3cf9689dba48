import { healthNews } from "../../extras/health/news.ts";
import { continueFolder } from "../../extras/plugin-import/continue.ts";
import { loadMode } from "../../loader/load.ts";
import { refused } from "../../protocol/fault.ts";
import { orNull } from "../../protocol/or-null.ts";
import * as runtime from "../../runtime/index.ts";
import { continuationOf } from "../../runtime/no-journal.ts";
import { findRoot, type Place } from "../../store/project.ts";
import { launchViewer } from "../../viewer/server/launch.ts";
import { bind, readBinding } from "./binding.ts";
import { isAtWork, startLoop } from "./loops.ts";
import type { StartOptions } from "./option-words.ts";
import { ownAsks } from "./own-asks.ts";
import { driverOf, holdsSession, mustMayWrite, openSession } from "./session.ts";
import { alsoShow, type Decision, type Host, show } from "./vocabulary.ts";
import { mustBeInItsFolder, noWorktreeHere } from "./worktree.ts";

export async function startSession(
  host: Host,
  mode: string,
  text: string,
  { depth, sources, view, commit, worktree }: StartOptions,
): Promise<Decision> {
  if (worktree)
    throw noWorktreeHere((await loadMode(mode, findRoot(host.cwd))).graph, text, { depth, sources, commit });
  mustMayWrite(host);
  refuseSecondSession(host);
  const request = { mode, cwd: host.cwd, topic: text, sources, settings: { depth, commit } };
  const place = await runtime.start(findRoot(host.cwd), request, driverOf(host));
  const notices = view === false ? [] : await launchViewer(place);
  const health = await healthNews(place.root, "/cs-scientist check");
  return drive(host, place, "Started", [...health, ...notices]);
}

export async function resumeSession(host: Host, place: Place): Promise<Decision> {
  mustBeInItsFolder(host, place, ["resume"]);
  if (boundPlace(host)?.id !== place.id) refuseSecondSession(host);
  mustMayWrite(host);
  // To take it again would take the work from the agents that are at it.
  const isRunning = isAtWork(host) && holdsSession(openSession(host, { stage: "session", place }));
  if (!isRunning) await runtime.resume(place, driverOf(host));
  return drive(host, place, "Resumed");
}

/** Resumes a folder with no journal, as the session that continues it. */
export async function resumeFolder(host: Host, folder: Place): Promise<Decision> {
  mustMayWrite(host);
  if (!continuationOf(folder)) refuseSecondSession(host);
  const { place, notices } = await continueFolder(folder);
  return alsoShow(await resumeSession(host, place), notices);
}

export async function reopenSession(host: Host, place: Place, bug: string): Promise<Decision> {
  mustBeInItsFolder(host, place, ["bug", bug], ["resume"]);
  mustMayWrite(host);
  refuseSecondSession(host);
  await runtime.bug(place, bug, driverOf(host));
  return drive(host, place, "Reopened");
}

/** Null for a damaged binding too, since the person's commands are the way out of one. */
export function boundPlace(host: Host): Place | null {
  const binding = orNull(() => readBinding(host));
  return binding?.stage === "session" ? binding.place : null;
}

export function refuseSecondSession(host: Host): void {
  const place = boundPlace(host);
  if (!place) return;
  if (holdsSession(openSession(host, { stage: "session", place }))) {
    throw refused(
      `This conversation is driving ${place.id}. Type /cs-scientist resume to go on with it, or /cs-scientist pause first.`,
    );
  }
  const [ask] = ownAsks(host, place);
  if (ask) {
    throw refused(
      `Your question ${ask.id} about ${place.id} has no answer yet. Wait for it, or type /cs-scientist pause to drop it.`,
    );
  }
}

async function drive(host: Host, place: Place, verb: string, notices: string[] = []): Promise<Decision> {
  bind(host, { stage: "session", place });
  await startLoop(host, place);
  return show([`${verb} ${place.id}. /cs-scientist pause hands this conversation back.`, ...notices].join("\n"));
}
