import type { Ref } from "../../protocol/action.ts";
import type { Commit, Event } from "../../protocol/events.ts";
import { hashOf } from "../../protocol/hash.ts";
import { decodeText } from "../../protocol/text.ts";
import { readWithin } from "../read-within.ts";
import type { Findings } from "./report.ts";
import type { Subject } from "./subject.ts";

/** The JSON that the runtime writes. What a model wrote names no file, whatever it looks like. */
const HOLDS_REFS = /^(?:notes\/[^/]+|actions\/[^/]+\/facts)\.json$/;

/** Every file that the journal names by hash, and every file that those name. */
export function checkFiles({ dir }: Subject, commits: Commit[], findings: Findings): void {
  const seen = new Set<string>();
  const check = (ref: Ref, event: Event, seq: number): void => {
    if (seen.has(keyOf(ref))) return;
    seen.add(keyOf(ref));
    const content = readWithin(dir, ref.path);
    if (!content || hashOf(content) !== ref.hash) {
      const fate = content ? "has changed since" : "is missing, and is named by";
      findings.checked("files", `${ref.path}, ${describe(ref, event)}, ${fate} journal line ${seq}.`);
      return;
    }
    findings.checked("files");
    if (HOLDS_REFS.test(ref.path))
      for (const inner of refsIn(JSON.parse(decodeText(content)))) check(inner, event, seq);
  };
  for (const { events, seq } of commits) {
    for (const event of events) for (const ref of refsIn(event)) check(ref, event, seq);
  }
}

export function keyOf({ path, hash }: Ref): string {
  return `${hash} ${path}`;
}

export function refsIn(value: unknown, found: Ref[] = []): Ref[] {
  if (typeof value !== "object" || value === null) return found;
  const { path, hash } = value as Partial<Ref>;
  if (typeof path === "string" && typeof hash === "string" && hash.length === 64) found.push({ path, hash });
  else for (const inner of Object.values(value)) refsIn(inner, found);
  return found;
}

function describe({ path }: Ref, event: Event): string {
  if (path.startsWith("sources/")) return "a source's snapshot";
  switch (event.type) {
    case "artifact_accepted":
      return `the accepted copy of ${event.artifact.path}`;
    case "result_accepted":
      return `the ${path.endsWith("/reply.md") ? "verdict or reply" : "result"} of ${event.id}`;
    case "answer_accepted":
      return `the answer to ${event.id}`;
    case "facts_recorded":
      return `what the runtime saw at ${event.id}`;
    case "action_opened":
    case "action_reprompted":
      return "a prompt";
    default:
      return "a stored file";
  }
}
