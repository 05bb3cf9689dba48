import { containsQuote } from "../../../evidence/quote.ts";
import { repeated, unknownIds } from "../../../protocol/ids.ts";
import type { Course, Exercise } from "./schemas.ts";

export const TIERS = [
  { tier: 1, name: "recall", least: 3, most: 4 },
  { tier: 2, name: "apply", least: 3, most: 4 },
  { tier: 3, name: "a new scenario", least: 2, most: 3 },
] as const;

// A shorter key, such as a number or one of the options offered, can rightly be among a question's words.
const TELLING_KEY = 30;

/** For the whole set of three tiers. */
export function exerciseProblems(exercises: Exercise[], course: Course): string[] {
  const counts = TIERS.flatMap(({ tier, least, most }) => {
    const { length } = exercises.filter((exercise) => exercise.tier === tier);
    return length < least || length > most
      ? [`Tier ${tier} needs ${least} to ${most} exercises and has ${length}.`]
      : [];
  });
  return [...counts, ...newExerciseProblems(exercises, [], course)];
}

/** For exercises that are set after `earlier` ones, whose keys the student may have seen. */
export function newExerciseProblems(exercises: Exercise[], earlier: Exercise[], { concepts }: Course): string[] {
  const all = [...earlier, ...exercises];
  return [
    ...repeated(all.map(({ id }) => id)).map((id) => `The id ${id} is given to more than one exercise.`),
    ...exercises.flatMap((exercise) => {
      const { id, tier, prompt } = exercise;
      const twin = all.slice(0, all.indexOf(exercise)).find((other) => other.prompt === prompt);
      return [
        ...unknownIds(`Exercise ${id}`, exercise.concepts, concepts),
        ...(twin ? [`Exercise ${id} repeats ${twin.id}. Ask something new.`] : []),
        // These problems may pass through a conversation that the student sees, so they hold ids and never a key.
        ...exercises
          .filter((other) => other.tier >= tier && showsKey(prompt, other))
          .map((other) => `The text of ${id} gives away the key of ${other.id}.`),
      ];
    }),
  ];
}

export function showsKey(text: string, { key }: Exercise): boolean {
  return (
    Buffer.byteLength(key) >= TELLING_KEY && containsQuote(text.toLowerCase(), key.toLowerCase().replace(/[.。]$/, ""))
  );
}
