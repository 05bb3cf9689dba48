import type { Commit } from "../../protocol/events.ts";
import { hashOf, shortHash } from "../../protocol/hash.ts";
import { sessionPath } from "../../protocol/paths.ts";
import { decodeText } from "../../protocol/text.ts";
import { logText } from "../../store/views.ts";
import type { Moment } from "./moment.ts";
import type { Findings } from "./report.ts";

const REBUILD = "To rebuild it: cs-scientist repair";
const EDITED = "matches no line of the journal: it was edited, or the journal's last lines were removed.";

/** By the recorded hashes and not by rendering again, so that a later release's templates change nothing. */
export function checkViews({ state, files }: Moment, commits: Commit[], findings: Findings): void {
  const stale = (path: string): void => findings.note("stale", `${path} is behind the journal. ${REBUILD}`);
  for (const [path, hash] of Object.entries(state.views)) {
    const content = files.get(path);
    if (content === undefined) continue;
    const found = content && shortHash(content);
    const problems: string[] = [];
    if (!content) {
      // People move a result elsewhere, and its views go with it.
      if (path.startsWith(sessionPath(state.id, ""))) problems.push(`${path} is missing. ${REBUILD}`);
      else findings.note("drift", `${path} is gone.`);
    } else if (found !== hash) {
      if (commits.some(({ views }) => views[path] === found)) stale(path);
      else if (path === sessionPath(state.id, "goals.md")) findings.note("drift", `${path} was edited.`);
      else problems.push(`${path} ${EDITED}`);
    }
    findings.checked("views", ...problems);
  }

  const path = sessionPath(state.id, "activity_log.jsonl");
  const content = files.get(path) ?? null;
  const found = content && decodeText(content).replace(/\uFFFD$/, "");
  const expected = logText(commits.flatMap(({ events }) => events));
  if (found === null) findings.checked("views", `${path} is missing. ${REBUILD}`);
  else if (!expected.startsWith(found)) findings.checked("views", `${path} ${EDITED}`);
  else {
    findings.checked("views");
    if (found !== expected) stale(path);
  }
}

/** Accepted files that people have changed since. */
export function listDrift({ state, files }: Moment, findings: Findings): void {
  const inWork = state.actions.flatMap((action) => (action.kind === "invoke_agent" ? action.writes : []));
  for (const { path, copy } of Object.values(state.artifacts)) {
    const content = files.get(path);
    if (content === undefined || inWork.includes(path) || (content && hashOf(content) === copy.hash)) continue;
    const fate = content ? "has changed" : "is gone";
    findings.note("drift", `${path} ${fate}; as accepted, it is ${copy.path} in the session folder.`);
  }
}
