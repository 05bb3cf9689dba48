import { wordsOf } from "cs-scientist/evidence";
import type { Course, Explanation } from "./schemas.ts";

/** A shorter name, such as "mean", "set" or "runs", is as often an everyday word. */
const TERM = /\p{L}{8}|[\p{L}\p{N}]+ [\p{L}\p{N}]{2}|(?:[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}] ?){3}/u;

/** Where a unit's text names a later unit's concept. `said` is the student's own words, which may name any. */
export function earlyMentions(explanation: Explanation, index: number, course: Course, said: string): string[] {
  const { definition, formulas, intuition, example, counter_example, implication, link_back, check } = explanation;
  const fields = Object.entries({
    ...{ intuition, definition: definition.text, formulas: formulas.map(({ text }) => text).join("\n") },
    ...{ example, counter_example, implication, link_back, check },
  });
  const soFar = course.units.slice(0, index + 1).flatMap((unit) => [...unit.concepts, ...unit.misconceptions]);
  const met = course.concepts.filter(({ id }) => soFar.includes(id) || course.map.known.includes(id));
  // A tutor cannot explain a definition, or correct a misconception, without the words that are in it.
  const familiar = [said, definition.quote, ...met.flatMap(({ name, quote }) => [name, quote])].map(stems);
  return course.concepts.flatMap(({ id, name }) => {
    const unit = course.units.findIndex(({ concepts }) => concepts.includes(id));
    const term = stems(name.replace(/\(.*?\)/g, ""));
    if (unit <= index || !TERM.test(term) || familiar.some((text) => text.includes(term))) return [];
    const where = fields.filter(([, text]) => stems(text).includes(term)).map(([field]) => `\`${field}\``);
    return where.length === 0
      ? []
      : `Unit ${index + 1} names "${name}" (${id}) in ${where.join(", ")}, and it is not taught until unit ${unit + 1}. Use everyday words there, and name it only in \`unlocks\`.`;
  });
}

/** Words without a plural's s, between spaces, so that one such text holds another only as whole words. */
function stems(text: string | null | undefined): string {
  return ` ${[...wordsOf(text?.replaceAll("-", " ") ?? "")].map((word) => word.replace(/(?<=...)s$/, "")).join(" ")} `;
}
