import { inheritanceOf } from "../../engine/inheritance.ts";
import type { State } from "../../engine/state.ts";
import { hashOf } from "../../protocol/hash.ts";
import { sessionPath } from "../../protocol/paths.ts";
import type { Findings } from "./report.ts";
import { projectFile, type Subject } from "./subject.ts";

/** For a session that continues a folder with no journal. The folder may have been removed since: there are copies. */
export function listInheritance(subject: Subject, state: State, findings: Findings): void {
  const inheritance = inheritanceOf(state);
  if (!inheritance) return;
  const { folder, copies, masked } = inheritance;
  findings.note("unproven", `The session continues ${folder}, which has no journal and is not checked.`);
  for (const [name, copy] of Object.entries(copies)) {
    const path = sessionPath(folder, name);
    const content = projectFile(subject, state.id, path);
    if (content && hashOf(content) !== (masked?.[name] ?? copy.hash))
      findings.note("drift", `${path} has changed; as taken over, it is ${copy.path} in the session folder.`);
  }
}
