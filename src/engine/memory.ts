// A mode's memory goes into the journal, so it holds a Ref to each thing that is long or that a model wrote.
import type { Ref } from "../protocol/action.ts";
import { jsonDocument } from "../protocol/text.ts";
import type { Scene, Turn } from "./turn.ts";

/** The keys of a memory that hold a file. */
type FileKey<Memory> = { [Key in keyof Memory]-?: Ref extends Memory[Key] ? Key : never }[keyof Memory] & string;

/** The file that an earlier step has kept under `key`. */
export function kept<Memory>(scene: Scene<Memory>, key: FileKey<Memory>): Ref {
  const ref = scene.memory[key] as Ref | null;
  if (!ref) throw new Error(`The session has no ${key} yet.`);
  return ref;
}

/** A JSON file that the runtime wrote itself, and so needs no check. */
export function jsonAt<Value>(scene: Scene, ref: Ref): Value {
  return JSON.parse(scene.read(ref)) as Value;
}

/** Reads and writes a mode's JSON files by their keys in its memory. `Kept` says what each holds. */
export function jsonFiles<Kept>() {
  type Key = keyof Kept & string;
  return {
    stored<Name extends Key>(scene: Scene, key: Name): Kept[Name] {
      return jsonAt(scene, kept(scene as Scene<Record<string, Ref>>, key as string));
    },
    keepJson<Name extends Key>(turn: Turn, key: Name, value: Kept[Name]): void {
      turn.emit({ type: "remembered", key, value: turn.keep(`${key}.json`, jsonDocument(value)) });
    },
  };
}

export function rememberAll<Memory>(turn: Turn<Memory>, values: Partial<Memory>): void {
  for (const [key, value] of Object.entries(values)) turn.emit({ type: "remembered", key, value });
}
