// Binds a judge's action to the files that it is about, in a form that can be checked with none of the mode's code.
import type { AgentAction, Ref } from "../protocol/action.ts";
import { oneLine } from "../protocol/text.ts";

/** A shorter line could be in a template's own words by chance. */
const TELLING_CHARACTERS = 20;

/** Journals hold these counts, so the way of counting must not change. */
export function judgedWork(files: Ref[], prompt: Ref, read: (ref: Ref) => string): NonNullable<AgentAction["judges"]> {
  const text = read(prompt);
  const [whole, lines] = [oneLine(text), new Set(text.split("\n").map((line) => oneLine(line)))];
  const isUnshown = (line: string): boolean =>
    line.length >= TELLING_CHARACTERS && !lines.has(line) && !whole.includes(line);
  return files.map((file) => ({
    file,
    unshown: stringsOf(read(file), file)
      .flatMap((each) => each.split("\n"))
      .filter((line) => isUnshown(oneLine(line))).length,
  }));
}

export function judgedFiles({ judges = [] }: AgentAction): Ref[] {
  return judges.map(({ file }) => file);
}

function stringsOf(text: string, { path }: Ref): string[] {
  if (!path.endsWith(".json")) return [text];
  const strings: string[] = [];
  try {
    JSON.parse(text, (_key, value) => (typeof value === "string" ? strings.push(value) : value));
    return strings;
  } catch {
    return [text];
  }
}
