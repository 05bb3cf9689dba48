import type { Note, Ref } from "../protocol/action.ts";
import type { State } from "./state.ts";

/** What a session took over from a folder with no journal. It is no knowledge entry and no source, so has no id to cite. */
export interface Inheritance {
  folder: string;
  /** The copy of each original, by its name. */
  copies: Record<string, Ref>;
  /** The hash of each original whose copy is masked. */
  masked?: Record<string, string>;
  /** All its claims; the note may hold only the first. */
  claims: Ref;
  note: Note;
}

export function inheritanceOf({ memory }: State): Inheritance | undefined {
  return memory.inheritance as Inheritance | undefined;
}

/** Workers get the old claims as leads, until the session has knowledge of its own. */
export function inheritedNotes(state: State): Note[] {
  const inheritance = inheritanceOf(state);
  return inheritance && state.knowledge.length === 0 ? [inheritance.note] : [];
}
