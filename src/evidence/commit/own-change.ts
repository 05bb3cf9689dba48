import { type Edit, hashAt } from "../project/diff.ts";
import type { Tree } from "../project/snapshot.ts";
import { baseTree, type Ledger, latest, mixedEdits, type Work } from "../project/watch/ledger.ts";

/** What a session did to the project, with none of the user's edits. */
export interface OwnChange {
  /** In order. A file has several where the user edited it in between. */
  edits: Edit[];
  modes: Ledger["modes"];
}

/** The session's part of what has `changed` in `tree`, after its `earlier` work that is not committed yet. */
export function ownChange(work: Work, tree: Tree, changed: string[], earlier?: OwnChange | null): OwnChange {
  const base = baseTree(work);
  const edits = changed.flatMap((path) => {
    const theirs = mixedEdits(work.ledger, path);
    const starts = [hashAt(base, path), ...theirs.map(({ hash }) => hash)];
    const ends = [...theirs.map(({ from }) => from), hashAt(tree, path)];
    return starts.map((from, at) => ({ path, from: from ?? null, hash: ends[at] ?? null }));
  });
  return {
    edits: [...(earlier?.edits ?? []), ...edits.filter(({ from, hash }) => from !== hash)],
    modes: latest(earlier?.modes ?? [], work.ledger.modes),
  };
}
