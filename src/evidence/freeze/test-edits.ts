// Edits to tests that were there before, condensed so that one weakened assertion stands out from a wide rename.
import type { TextEdit } from "../project/diff.ts";
import { isTestMaterial } from "../project/file-kinds.ts";
import { inlineTests, linesWithTests } from "./inline-tests.ts";

export interface TestEdits {
  files: string[];
  /** Each name that was replaced by another, on lines with no other kind of change. */
  swaps: { from: string; to: string; times: number; example: string }[];
  /** Every other line that changed, under its file's name. */
  rest: string;
}

const MAX_EDITS = 4000;
const NAME = /([\p{L}_$][\p{L}\p{N}_$]*)/u;

export async function testEditsAmong(edits: TextEdit[]): Promise<TestEdits> {
  const { diffArrays } = await import("diff");
  const swaps = new Map<string, TestEdits["swaps"][number]>();
  const files: string[] = [];
  const rest: string[] = [];
  for (const { path, movedFrom, from, old, now } of edits) {
    if (!from || old === undefined || now === undefined) continue;
    const isAllTests = isTestMaterial(movedFrom ?? path);
    if (!isAllTests && inlineTests(path, old).join() === inlineTests(path, now).join()) continue;
    const [was = [], is = []] = [old, now].map((text) => (isAllTests ? text.split("\n") : linesWithTests(path, text)));
    if (was.length === 0 || was.join("\n") === is.join("\n")) continue;
    files.push(path);
    const parts = diffArrays(was, is, { maxEditLength: MAX_EDITS });
    const others = parts ? [] : ["It is changed throughout."];
    for (const { removed, added } of blocksOf(parts ?? [])) {
      const found = removed.length === added.length ? removed.map((line, at) => swapsIn(line, added[at] ?? "")) : [];
      others.push(...removed.flatMap((line, at) => (found[at] ? [] : `-${line}`)));
      others.push(...added.flatMap((line, at) => (found[at] ? [] : `+${line}`)));
      for (const [at, pairs] of found.entries()) {
        for (const [from, to] of pairs ?? []) {
          const swap = swaps.get(`${from} ${to}`) ?? { from, to, times: 0, example: added[at]?.trim() ?? "" };
          swaps.set(`${from} ${to}`, { ...swap, times: swap.times + 1 });
        }
      }
    }
    if (others.length > 0) rest.push(`${path}:`, ...others);
  }
  // The rare ones first, since a list may be cut short.
  return { files, swaps: [...swaps.values()].sort((a, b) => a.times - b.times), rest: rest.join("\n") };
}

type Block = Record<"removed" | "added", string[]>;

function blocksOf(parts: { value: string[]; removed: boolean; added: boolean }[]): Block[] {
  const blocks: Block[] = [];
  for (const [at, { value, removed, added }] of parts.entries()) {
    const last = blocks.at(-1);
    if (added && last && parts[at - 1]?.removed) last.added = value;
    else if (removed || added) blocks.push({ removed: removed ? value : [], added: added ? value : [] });
  }
  return blocks;
}

/** Null if the lines differ in anything but names. */
function swapsIn(old: string, now: string): [string, string][] | null {
  const [was, is] = [old.split(NAME), now.split(NAME)];
  if (was.length !== is.length || was.some((part, at) => at % 2 === 0 && part !== is[at])) return null;
  return was.flatMap((name, at) => (name === is[at] ? [] : [differingWords(name, is[at] ?? "")]));
}

/** `test_unwrap_date` and `test_plain_date` differ as `unwrap` and `plain` do. */
function differingWords(old: string, now: string): [string, string] {
  const [was, is] = [old.split("_"), now.split("_")];
  for (const end of [0, -1]) {
    while (was.length > 1 && is.length > 1 && was.at(end) === is.at(end))
      for (const words of [was, is]) words.splice(end, 1);
  }
  return [was.join("_"), is.join("_")];
}
