import { hashOf } from "../protocol/hash.ts";

const HUNK = /^@@ -(\d+)(?:,(\d+))? \+\d+(?:,(\d+))? @@/;
const INDENTATION_IS_SYNTAX = /(?:\.(?:pyi?|ya?ml|mk|hs|elm|fsx?|nim|coffee|sass|pug|haml|rst)|makefile)"?$/i;

/**
 * The same for two texts that differ only in layout. White space counts where it changes what code does: inside a
 * string, and as indentation in languages such as Python. Of a unified diff, only the changes count.
 */
export function fingerprint(text: string): string {
  const lines = text.split(/\r\n?|\n/);
  const parts: string[] = [];
  let fence: { indents: boolean } | null = null;
  for (let at = 0; at < lines.length; ) {
    const line = lines[at] ?? "";
    if (line.startsWith("--- ") && lines[at + 1]?.startsWith("+++ ") && HUNK.test(lines[at + 2] ?? "")) {
      const { changes, end } = readPatch(lines, at);
      parts.push(changes);
      at = end;
      continue;
    }
    if (/^\s*(?:```|~~~)/.test(line)) fence = fence ? null : { indents: false };
    else parts.push(fence ? codeLine(line, fence.indents) : line.replace(/\\[nrt]|[\s\p{Cf}]+/gu, ""));
    if (fence && line.trimEnd().endsWith(":")) fence.indents = true;
    at++;
  }
  return hashOf(parts.join(""));
}

function codeLine(line: string, indents: boolean): string {
  const code = line.replace(/("[^"]*"|'[^']*'|`[^`]*`)|[\s\p{Cf}]+/gu, "$1");
  return indents && code ? `\n${/^\s*/.exec(line)?.[0]}${code}` : code;
}

/** One file's changes: the old lines that are gone, by number, and the new text, by the old line that it follows. */
function readPatch(lines: string[], start: number): { changes: string; end: number } {
  const name = `${lines[start]} ${lines[start + 1]}`;
  const indents = INDENTATION_IS_SYNTAX.test(name);
  const gone: number[] = [];
  const added = new Map<number, string>();
  let [removals, additions]: [{ number: number; code: string }[], string[]] = [[], []];
  let lastKept = 0;

  // A line that comes back in another layout was kept.
  const closeRun = (): void => {
    if (removals.map(({ code }) => code).join("") === additions.join("")) {
      lastKept = removals.at(-1)?.number ?? lastKept;
      [removals, additions] = [[], []];
    }
    for (const code of additions) {
      const same = removals.findIndex((removal) => removal.code === code);
      if (same < 0) added.set(lastKept, (added.get(lastKept) ?? "") + code);
      const passed = removals.splice(0, same + 1);
      lastKept = passed.pop()?.number ?? lastKept;
      for (const { number } of passed) gone.push(number);
    }
    for (const { number } of removals) gone.push(number);
    [removals, additions] = [[], []];
  };

  let at = start + 2;
  for (let hunk = HUNK.exec(lines[at] ?? ""); hunk; hunk = HUNK.exec(lines[at] ?? "")) {
    let [number, old, fresh] = [Number(hunk[1]), Number(hunk[2] ?? 1), Number(hunk[3] ?? 1)];
    for (at++; at < lines.length && (old > 0 || fresh > 0 || lines[at]?.startsWith("\\")); at++) {
      const line = lines[at] ?? "";
      const [sign, code] = [line.charAt(0), codeLine(line.slice(1), indents)];
      if (sign === "\\") continue;
      if (code && sign === "+") additions.push(code);
      else if (code && sign === "-") removals.push({ number, code });
      else if (code) {
        closeRun();
        lastKept = number;
      }
      if (sign !== "+") [number, old] = [number + 1, old - 1];
      if (sign !== "-") fresh--;
    }
    closeRun();
  }
  return { changes: gone.length + added.size > 0 ? JSON.stringify([name, gone, [...added]]) : "", end: at };
}
