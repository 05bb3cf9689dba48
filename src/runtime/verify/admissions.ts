import type { State } from "../../engine/state.ts";
import { caveatsOf } from "../../engine/state.ts";
import type { Commit } from "../../protocol/events.ts";
import { UNATTENDED } from "../../protocol/records.ts";
import { plural } from "../../protocol/text.ts";
import type { Findings } from "./report.ts";

/** What a sound record admits about itself. */
export function listAdmissions(state: State, commits: Commit[], findings: Findings): void {
  if (state.status !== "completed") findings.note("caveat", `The session is ${state.status}, and not completed.`);
  for (const text of caveatsOf(state)) {
    const kind = (["override", "waiver"] as const).find((word) => text.startsWith(`${word}: `));
    findings.note(kind ?? "caveat", kind ? text.slice(kind.length + 2) : text);
  }
  const events = commits.flatMap((commit) => commit.events);
  for (const event of events) {
    if (event.type === "logged" && event.entry.result === UNATTENDED)
      findings.note("unproven", `${event.entry.summary} If no script of yours gave it, an agent did.`);
  }
  const copies = commits.flatMap(({ events, seq }) =>
    events.some((event) => event.type === "mode_recorded" && event.copy) ? seq : [],
  );
  for (const seq of copies.slice(1)) findings.note("caveat", `The mode's files were replaced at journal line ${seq}.`);
  const taken = (via: string): string[] =>
    events.flatMap((event) => ("via" in event && event.via === via ? event.id : []));
  const [manual, replayed] = [taken("manual"), taken("replay")];
  if (manual.length > 0)
    findings.note("callers_word", `Results and answers taken on a caller's word: ${manual.join(", ")}.`);
  if (replayed.length > 0)
    findings.note("replay", `A recording, and no model or person, answered ${plural(replayed.length, "action")}.`);
}
