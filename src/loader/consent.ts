import { refused } from "../protocol/fault.ts";
import type { Graph } from "../protocol/graph.ts";
import { hashOf } from "../protocol/hash.ts";
import { firstFew, visible } from "../protocol/text.ts";
import type { Place } from "../store/project.ts";
import { isTrusted, lastTrusted, type TrustScope, trust } from "../store/trusted-modes.ts";
import type { ModeSource } from "./folder.ts";

/** With the `graph` that this version gave, the mode can be listed from then on with no code run. */
export function recordConsent(scope: TrustScope, source: ModeSource, graph?: Graph): void {
  const { steps: _, ...about } = graph ?? { steps: {} };
  trust(scope, source.hash, { files: hashesOf(source), about: graph ? (about as Graph) : lastTrusted(scope)?.about });
}

/** The files that are new, edited or gone since the mode was last trusted. Null if it never was. */
export function changedFiles(scope: TrustScope, source: ModeSource): string[] | null {
  const [before, now] = [lastTrusted(scope)?.files, hashesOf(source)];
  return before ? Object.keys({ ...now, ...before }).filter((path) => before[path] !== now[path]) : null;
}

export function mustBeTrusted(scope: TrustScope, source: ModeSource): void {
  if (isTrusted(scope, source.hash)) return;
  const { name, folder } = source;
  const changed = changedFiles(scope, source);
  const cause = changed ? `has changed since you trusted it (${firstFew(changed, 5)})` : "is not trusted yet";
  throw refused(
    visible(`The mode ${name} in ${folder} ${cause}. Its code would run with your rights. `) +
      `Read it, then run in a terminal: cs-scientist mode trust ${name}`,
  );
}

/** The copy may be of the project's mode or of the user's. */
export function isCopyTrusted({ root }: Place, { name, hash }: ModeSource): boolean {
  return isTrusted({ name, root }, hash) || isTrusted({ name, root: null }, hash);
}

function hashesOf({ files }: ModeSource): Record<string, string> {
  return Object.fromEntries([...files].map(([path, text]) => [path, hashOf(text)]));
}
