import { readBlobs } from "./blobs.ts";
import { isLockfile } from "./file-kinds.ts";
import { CONTEXT_LINES, functionHunks, type Hunk } from "./function-context.ts";
import type { Tree } from "./snapshot.ts";

/** A null hash is a deleted file. */
export interface Change {
  path: string;
  hash: string | null;
}

/** `from` is the earlier hash, and null for a new file. */
export interface Edit extends Change {
  from: string | null;
}

/** With the file's text at both times: empty where it was absent, undefined where its content is not kept. */
export interface TextEdit extends Edit {
  old: string | undefined;
  now: string | undefined;
  /** Where the file was, if it has moved. */
  movedFrom?: string;
}

// The search for a shortest diff is quadratic in its length; past this the file is shown as replaced.
const MAX_EDITS = 2000;
/** In characters. */
const MOST_WITH_FUNCTIONS = 100_000;

export function hashAt(tree: Tree, path: string): string | undefined {
  return Object.hasOwn(tree, path) ? tree[path] : undefined;
}

export function changesBetween(before: Tree, after: Tree): Edit[] {
  return [...new Set([...Object.keys(before), ...Object.keys(after)])]
    .filter((path) => hashAt(before, path) !== hashAt(after, path))
    .sort()
    .map((path) => ({ path, from: hashAt(before, path) ?? null, hash: hashAt(after, path) ?? null }));
}

/** The tree with these changes made. */
export function withChanges(tree: Tree, changes: Change[]): Tree {
  const entries = new Map(Object.entries(tree));
  for (const { path, hash } of changes) {
    if (hash) entries.set(path, hash);
    else entries.delete(path);
  }
  return Object.fromEntries(entries);
}

export async function withTexts(blobDir: string, edits: Edit[]): Promise<TextEdit[]> {
  const hashes = edits.flatMap(({ from, hash }) => [from, hash]);
  const texts = await readBlobs(blobDir, hashes);
  const textOf = (hash: string | null): string | undefined => (hash ? texts.get(hash) : "");
  return edits.map((edit) => ({ ...edit, old: textOf(edit.from), now: textOf(edit.hash) }));
}

export interface DiffOptions {
  /** Shows each changed function whole, in as many files as keep the diff within its size. */
  wholeFunctions?: boolean;
}

/** A unified diff for a reader. Lockfiles, and files whose content is not kept, get one line each. */
export async function diffText(edits: TextEdit[], { wholeFunctions }: DiffOptions = {}): Promise<string> {
  const { structuredPatch } = await import("diff");
  const section = ({ path, movedFrom, from: was, hash: is, old, now }: TextEdit, wide: boolean): string => {
    const [from, to] = [was ? label(`a/${movedFrom ?? path}`) : "/dev/null", is ? label(`b/${path}`) : "/dev/null"];
    if (isLockfile(path)) return `Files ${from} and ${to} differ (a lockfile)\n`;
    if (old === undefined || now === undefined)
      return `Files ${from} and ${to} differ (binary, large, private or not kept here)\n`;
    if (old === now && movedFrom) return `File ${from} is moved to ${to}\n`;
    if (old === now) return `Files ${from} and ${to} differ (${was && is ? "only in encoding" : "an empty file"})\n`;
    const options = { context: wide ? old.length + now.length : CONTEXT_LINES, maxEditLength: MAX_EDITS };
    const patch = old && now ? structuredPatch("", "", old, now, "", "", options) : null;
    const hunks = patch?.hunks
      .flatMap((hunk): Hunk[] => (wide ? functionHunks(hunk.lines) : [hunk]))
      .map(
        (hunk) =>
          `@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@${hunk.heading ? ` ${hunk.heading}` : ""}\n${hunk.lines.join("\n")}\n`,
      );
    return `--- ${from}\n+++ ${to}\n${hunks?.join("") ?? replacement(old, now)}`;
  };
  const narrow = edits.map((edit) => ({ edit, text: section(edit, false) }));
  let room = wholeFunctions ? MOST_WITH_FUNCTIONS - narrow.reduce((sum, { text }) => sum + text.length, 0) : 0;
  const sections = narrow.map(({ edit, text }) => {
    const wide = room > 0 ? section(edit, true) : text;
    if (wide.length - text.length > room) return text;
    room -= wide.length - text.length;
    return wide;
  });
  return sections.join("");
}

function label(path: string): string {
  return /[\p{Cc}"\\]/u.test(path) ? JSON.stringify(path) : path;
}

function replacement(old: string, now: string): string {
  const linesOf = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];
  const range = (text: string): string => (text ? `1,${linesOf(text).length}` : "0,0");
  const side = (sign: string, text: string): string =>
    linesOf(text)
      .map((line) => sign + (line.endsWith("\n") ? line : `${line}\n\\ No newline at end of file\n`))
      .join("");
  return `@@ -${range(old)} +${range(now)} @@\n${side("-", old)}${side("+", now)}`;
}
