import { hashOf } from "../protocol/hash.ts";
import { type Layout, layoutOf, withoutPadding } from "./layout.ts";

const HUNK = /^@@ -(\d+)(?:,(\d+))? \+\d+(?:,(\d+))? @@/;

/** A line of a diff that is not blank, with its number in the old file. */
interface DiffLine {
  sign: string;
  number: number;
  code: string;
}

interface Patch {
  name: string;
  hunks: DiffLine[][];
}

/**
 * For `isSameWork`. Padding does not count. Of a unified diff only the changes count, and they are taken in two ways,
 * since padding also changes which lines a diff pairs.
 */
export function fingerprint(text: string): string {
  const lines = text.split(/\r\n?|\n/);
  const parts: (string | Patch)[] = [];
  let fence: Layout | null = null;
  for (let at = 0; at < lines.length; ) {
    const line = lines[at] ?? "";
    if (line.startsWith("--- ") && lines[at + 1]?.startsWith("+++ ") && HUNK.test(lines[at + 2] ?? "")) {
      const { end, ...patch } = readPatch(lines, at);
      parts.push(patch);
      at = end;
      continue;
    }
    const label = /^\s*(?:`{3,}|~{3,})\s*(\w*)/.exec(line)?.[1];
    if (label === undefined) parts.push(withoutPadding(lines, at, fence ?? "prose"));
    else fence = fence ? null : layoutOf(label);
    at++;
  }
  const hashed = (changesIn: (patch: Patch) => unknown[]): string => {
    const texts = parts.map((part) => {
      if (typeof part === "string") return part;
      const changes = changesIn(part);
      return changes.length > 0 ? JSON.stringify([part.name, changes]) : "";
    });
    return hashOf(texts.join("")).slice(0, 32);
  };
  return `${hashed(changesByPlace)} ${hashed(changesByNeighbours)}`;
}

/** Whether two fingerprints are of texts that differ only in layout. */
export function isSameWork(one: string, other: string): boolean {
  const hashes = other.split(" ");
  return one.split(" ").some((hash, at) => hash === hashes[at]);
}

function readPatch(lines: string[], start: number): Patch & { end: number } {
  const name = `${lines[start]} ${lines[start + 1]}`;
  // A file that is new or gone is named on one side only.
  const layout = layoutOf(/\.(\w+)"?\s*(?:\+\+\+ |$)/.exec(name)?.[1] ?? "");
  const hunks: DiffLine[][] = [];
  let at = start + 2;
  for (let head = HUNK.exec(lines[at] ?? ""); head; head = HUNK.exec(lines[at] ?? "")) {
    const [hunk, texts]: [Omit<DiffLine, "code">[], string[]] = [[], []];
    let [number, old, fresh] = [Number(head[1]), Number(head[2] ?? 1), Number(head[3] ?? 1)];
    for (at++; at < lines.length && (old > 0 || fresh > 0 || lines[at]?.startsWith("\\")); at++) {
      const line = lines[at] ?? "";
      const sign = line.charAt(0);
      if (sign === "\\") continue;
      hunk.push({ sign, number });
      texts.push(line.slice(1));
      if (sign !== "+") [number, old] = [number + 1, old - 1];
      if (sign !== "-") fresh--;
    }
    const coded = hunk.map((line, index) => ({ ...line, code: withoutPadding(texts, index, layout) }));
    hunks.push(coded.filter(({ code }) => code));
  }
  return { name, hunks, end: at };
}

/** The old lines that are gone, by number, and the new text, by the old line that it follows. Line breaks do not count. */
function changesByPlace({ hunks }: Patch): unknown[] {
  const gone: number[] = [];
  const added = new Map<number, string>();
  let [removals, additions]: [DiffLine[], DiffLine[]] = [[], []];
  let lastKept = 0;
  const joined = (lines: DiffLine[]): string => lines.map(({ code }) => code).join("");

  // A line that comes back in another layout was kept.
  const closeRun = (): void => {
    if (joined(removals) === joined(additions)) lastKept = removals.at(-1)?.number ?? lastKept;
    else {
      for (const { code } of additions) {
        const passed = removals.splice(0, removals.findIndex((removal) => removal.code === code) + 1);
        if (passed.length === 0) added.set(lastKept, (added.get(lastKept) ?? "") + code);
        lastKept = passed.pop()?.number ?? lastKept;
        for (const { number } of passed) gone.push(number);
      }
      for (const { number } of removals) gone.push(number);
    }
    [removals, additions] = [[], []];
  };

  for (const hunk of hunks) {
    for (const line of hunk) {
      if (line.sign === "+") additions.push(line);
      else if (line.sign === "-") removals.push(line);
      else {
        closeRun();
        lastKept = line.number;
      }
    }
    closeRun();
  }
  return [...gone, ...added];
}

/** How often each short run of lines was gained or lost. Which lines the diff pairs does not count. */
function changesByNeighbours({ hunks }: Patch): unknown[] {
  // Blocks that each end in a brace can change places and keep every pair of lines.
  const longest = 3;
  const counts = new Map<string, number>();
  const count = (side: DiffLine[], change: number): void => {
    for (let end = 1; end <= side.length; end++) {
      for (let start = Math.max(0, end - longest); start < end; start++) {
        const run = JSON.stringify(side.slice(start, end).map(({ code }) => code));
        counts.set(run, (counts.get(run) ?? 0) + change);
      }
    }
  };
  for (const hunk of hunks) {
    count(
      hunk.filter(({ sign }) => sign !== "-"),
      1,
    );
    count(
      hunk.filter(({ sign }) => sign !== "+"),
      -1,
    );
  }
  return [...counts].flatMap(([run, times]) => (times === 0 ? [] : `${times} ${run}`)).sort();
}
