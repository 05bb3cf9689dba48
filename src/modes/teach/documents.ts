import { sourcesOf } from "../../engine/sources.ts";
import { fenced, oneLine } from "../../protocol/text.ts";
import { type Concept, isOutside, outlineOf, pagesText, relevantPages, routeOf } from "./course/index.ts";
import { listed, stored, type TeachScene, textsOf } from "./memory.ts";

const MOST_SOURCES_LISTED = 40;
const MOST_OUTLINED = 3;
const LONGEST_REMARK = 4000;

/** Bytes of source text in a prompt: for choosing what to teach, and for teaching one thing. */
export const SURVEY_BYTES = 24_000;
export const FOCUS_BYTES = 8000;

/** The pages that matter to `query`, or to each of several, and where the rest is. */
export function pagesShown(scene: TeachScene, query: string | string[], budget: number): string {
  const texts = textsOf(scene);
  const size = texts.reduce((sum, { text }) => sum + Buffer.byteLength(text), 0);
  const queries = size < budget ? [""] : [query].flat();
  const found = queries.flatMap((each) =>
    relevantPages(texts, each, size < budget ? 2 * budget : budget / queries.length),
  );
  const passages = [...new Map(found.map((passage) => [`${passage.source} ${passage.text}`, passage])).values()];
  const partial = size >= budget;
  const outlined = partial && budget === SURVEY_BYTES && texts.length <= MOST_OUTLINED;
  const isShown = (id: string): number => Number(passages.some(({ source }) => source === id));
  const sources = sourcesOf(scene)
    .map(({ id, title, text, location, format }, at) => ({
      id,
      title: oneLine(title, 100),
      path: scene.pathOf(text),
      original: format === "pdf" && location,
      outline: outlined && texts[at] && outlineOf(texts[at]).join("; "),
    }))
    .sort((a, b) => isShown(b.id) - isShown(a.id))
    .slice(0, MOST_SOURCES_LISTED);
  const paged = passages.some(({ page }) => page !== null);
  return scene.world.render("teach/pages", { sources, partial, paged, pages: fenced(pagesText(passages)) }).trim();
}

export function interviewShown(scene: TeachScene): string {
  return stored(scene, "interview")
    .map(({ who, text }) => `- ${who}: ${JSON.stringify(oneLine(text, LONGEST_REMARK))}`)
    .join("\n");
}

export function studentShown(scene: TeachScene): string {
  const { objective, level } = stored(scene, "plan");
  return scene.world.render("teach/student", { objective, level }).trim();
}

export function conceptsShown(scene: TeachScene, { quotes = false } = {}): string {
  const { concepts, map } = stored(scene, "plan");
  const rows = concepts.map((concept) => ({
    ...concept,
    quote: quotes && concept.quote && JSON.stringify(oneLine(concept.quote)),
    outside: isOutside(concept),
    known: map.known.includes(concept.id),
    needs: map.dependencies.flatMap((each) => (each.concept === concept.id ? each.needs : [])).join(", "),
  }));
  return scene.world.render("teach/concepts", { concepts: rows, route: routeOf(map).join(", ") }).trim();
}

export function unitsShown(scene: TeachScene): string {
  const units = stored(scene, "units").map((unit, at) => ({
    ...unit,
    number: at + 1,
    concepts: unit.concepts.join(", "),
    misconceptions: unit.misconceptions.join(", "),
  }));
  return scene.world.render("teach/units", { units }).trim();
}

/** What the student has read, as far as exercises must build on it and differ from it. */
export function taughtShown(scene: TeachScene): string {
  const units = listed(scene, "explanations").map((explanation, at) => ({ ...explanation, number: at + 1 }));
  return scene.world.render("teach/taught", { units }).trim();
}

/** Words that find the pages about these concepts; by default, about the whole route. */
export function queryFor(scene: TeachScene, ids?: string[]): string {
  const { concepts, map } = stored(scene, "plan");
  const wanted = ids ?? routeOf(map);
  const wordsOf = ({ name, summary, quote }: Concept): string => `${name} ${summary} ${quote ?? ""}`;
  return concepts
    .filter(({ id }) => wanted.includes(id))
    .map(wordsOf)
    .join(" ");
}

export function subject(scene: TeachScene): string {
  return oneLine(stored(scene, "plan").subject);
}
