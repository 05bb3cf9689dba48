// What a gate judges, and how its critics see it.
import type { StepOf } from "../../mode/steps.ts";
import { type Ref, slotOf } from "../../protocol/action.ts";
import type { Scene } from "../turn.ts";

type Gate = StepOf<"gate">;

interface Part {
  /** A result is an agent's or the person's, and facts are the runtime's. */
  kind: "result" | "file" | "facts";
  title: string;
  file: Ref;
  text: string;
}

export function artifactsOf(scene: Scene, gate: Gate): Ref[] {
  return gate.artifacts?.(scene.context) ?? partsOf(scene, gate).map(({ file }) => file);
}

export function shown(scene: Scene, gate: Gate): string {
  if (gate.show) return gate.show(scene.context);
  const texts = gate.artifacts
    ? artifactsOf(scene, gate).map((file) => scene.read(file))
    : partsOf(scene, gate).map(({ title, text }) => `=== ${title} ===\n${text}`);
  return texts.join("\n\n");
}

/** What the judged steps have produced: a result, or one for each branch, and the files that came with it. */
export function partsOf(scene: Scene, { judges }: Gate): Part[] {
  return [judges].flat().flatMap((name) => {
    const fanOut = scene.state.fanOuts[name];
    const result = scene.context.steps[name];
    const kind = scene.mode.steps[name]?.kind === "observe" ? "facts" : "result";
    return (fanOut?.branches ?? [""]).flatMap((branch): Part[] => {
      const file = fanOut ? fanOut.done[branch] : scene.state.results[name];
      if (!file) return [];
      const delivered = (scene.state.delivered[slotOf({ step: name, branch })] ?? []).map((path): Part => {
        const copy = scene.accepted(path);
        return { kind: "file", title: path, file: copy, text: scene.read(copy) };
      });
      return [
        { kind, title: `${name} ${branch}`.trim(), file, text: readable(fanOut ? result[branch] : result) },
        ...delivered,
      ];
    });
  });
}

/** Each value under its path, with a text's lines as lines and not as JSON's escapes. */
function readable(value: unknown, path = ""): string {
  if (typeof value !== "object" || value === null || value instanceof Date)
    return `${path}:${/\n/.test(String(value)) ? "\n" : " "}${value}`;
  const entries = Object.entries(value);
  if (entries.length === 0 && path) return `${path}: (none)`;
  const pathOf = (key: string): string => (Array.isArray(value) ? `${path}[${key}]` : path ? `${path}.${key}` : key);
  return entries.map(([key, each]) => readable(each, pathOf(key))).join("\n");
}
