import { refused } from "../../protocol/fault.ts";
import { findRoot, type Place } from "../../store/project.ts";
import { bind, readBinding, unbind } from "./binding.ts";
import { briefing } from "./briefing.ts";
import { postNotices } from "./notices.ts";
import type { StartOptions } from "./option-words.ts";
import { ownAsks } from "./own-asks.ts";
import { driverOf, isDriving, openSession, runtime } from "./session.ts";
import type { Decision, Host } from "./vocabulary.ts";

export async function startSession(
  host: Host,
  mode: string,
  text: string,
  { depth, sources, view }: StartOptions,
): Promise<Decision> {
  refuseSecondSession(host);
  const request = { mode, cwd: host.cwd, topic: text, sources, settings: { depth } };
  const place = await (await runtime()).start(findRoot(host.cwd), request, driverOf(host));
  const watched = mode === "learn" && view !== false;
  const notices = watched ? await (await import("../../viewer/server/launch.ts")).launchViewer(place) : [];
  const { summary } = await (await import("./health.ts")).glance(place.root);
  return drive(host, place, "Started", [...notices, summary]);
}

export async function resumeSession(host: Host, place: Place): Promise<Decision> {
  if (boundPlace(host)?.id !== place.id) refuseSecondSession(host);
  await (await runtime()).resume(place, driverOf(host));
  return drive(host, place, "Resumed");
}

export async function reopenSession(host: Host, place: Place, bug: string): Promise<Decision> {
  refuseSecondSession(host);
  await (await runtime()).bug(place, bug, driverOf(host));
  return drive(host, place, "Reopened");
}

/** Null for a damaged binding too, since the person's commands are the way out of one. */
export function boundPlace(host: Host): Place | null {
  try {
    const binding = readBinding(host);
    return binding?.stage === "session" ? binding.place : null;
  } catch {
    return null;
  }
}

export function refuseSecondSession(host: Host): void {
  const place = boundPlace(host);
  if (!place) return;
  if (isDriving(openSession(host, { stage: "session", place }))) {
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

function drive(host: Host, place: Place, verb: string, notices: string[] = []): Promise<Decision> {
  unbind(host);
  bind(host, { stage: "session", place });
  postNotices(host, [`${verb} ${place.id}. /cs-scientist pause hands this conversation back.`, ...notices]);
  return briefing(place);
}
