// Binds a judge's action to the files that it is about, in a form that can be checked with none of the mode's code.
import type { Judgment } from "../mode/context.ts";
import type { AgentAction, Ref } from "../protocol/action.ts";
import { oneLine } from "../protocol/text.ts";
import { readVerdict, type Verdict } from "../protocol/verdict.ts";
import type { Scene, Turn } from "./turn.ts";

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

export function recordJudgment(turn: Turn, gate: string, verdict: string, { id, judges = [] }: AgentAction): void {
  turn.emit({ type: "gate_judged", gate, verdict, action: id, artifacts: judges.map(({ file }) => file) });
}

/** How the latest round of a step ended: for one critic, with the branch "", or for each branch. */
export function judgmentsOf(scene: Scene, name: string): Judgment[] {
  const { fanOuts, results } = scene.state;
  const { branches = [""], done = { "": results[name] }, lost = {} } = fanOuts[name] ?? {};
  return branches.flatMap((branch): Judgment[] => {
    const [reply, receipt] = [(done as Record<string, Ref>)[branch], lost[branch]];
    if (reply) return [{ branch, verdict: storedVerdict(scene, reply), reply }];
    return receipt ? [{ branch, lost: receipt }] : [];
  });
}

export function verdictsAt(scene: Scene, step: string): (Verdict & { branch: string; reply: Ref })[] {
  return judgmentsOf(scene, step).flatMap((each) => ("reply" in each ? { ...each, ...each.verdict } : []));
}

export function storedVerdict(scene: Scene, reply: Ref): Verdict {
  const reading = readVerdict(scene.read(reply), null, 0);
  if ("problems" in reading) throw new Error(`The accepted verdict in ${reply.path} cannot be read.`);
  return reading.value;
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
