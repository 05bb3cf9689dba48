import { oneLine } from "../protocol/text.ts";
import { isOwnOutput } from "./independence/own-output.ts";
import { type ComparedSource, independentGroups } from "./independence.ts";

export const SOURCES_TO_VERIFY = 3;

const OPENING_CHARACTERS = 600;
const ENDING_CHARACTERS = 200;

export function earnedTag(independent: number, primary: boolean): "VERIFIED" | "FACT" | "HYPOTHESIS" {
  return independent >= SOURCES_TO_VERIFY ? "VERIFIED" : primary ? "FACT" : "HYPOTHESIS";
}

/** What a critic must find before a claim is VERIFIED, since code sees only some of the ways in which sources are one. */
export function independenceCriterion(finding: string, objections: string[] = []): string {
  const criterion = `At least three of the sources under ${finding} are different works, and each makes the claim on its own authority. Name the three.`;
  return objections.length === 0
    ? criterion
    : `${criterion} Say too why an earlier critic's objection to these sources does not hold here. ${objections.join(" ")}`;
}

/** What a critic is shown of a source, to tell which work it is. */
export function workShown({ id, title, location, authors, text }: ComparedSource): string {
  const by = authors.length > 0 ? `, by ${JSON.stringify(oneLine(authors.join("; "), 200))}` : "";
  const opening = oneLine(text.slice(0, 4 * OPENING_CHARACTERS), OPENING_CHARACTERS);
  const ending = oneLine(text.slice(opening.length).slice(-ENDING_CHARACTERS));
  const ends = opening.endsWith("…") ? ` Ends: ${JSON.stringify(ending)}` : "";
  return `${id} ${JSON.stringify(oneLine(title ?? "", 200))} (${oneLine(location, 200)})${by}. Starts: ${JSON.stringify(opening)}${ends}`;
}

/** Compares all the sources once, and gives the most independent ones that there can be among any of their ids. */
export function independenceAmong(sources: ComparedSource[]): (ids: string[]) => number {
  const compared = sources.filter((source) => !isOwnOutput(source));
  const groups = independentGroups(compared);
  // A site that mirrors three works joins them in one group, so a group's members are compared again without the rest.
  const countIn = (group: string[], ids: string[]): number => {
    const members = compared.filter(({ id }) => group.includes(id) && ids.includes(id));
    return members.length < 2 ? members.length : independentGroups(members).length;
  };
  return (ids) => groups.reduce((sum, group) => sum + countIn(group, ids), 0);
}
