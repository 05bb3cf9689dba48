import { type ComparedSource, independentGroups } from "./independence.ts";

export const SOURCES_TO_VERIFY = 3;

export const CLAIM_STATUS = { VERIFIED: "verified", FACT: "fact", HYPOTHESIS: "hypothesis" } as const;

export function earnedTag(independent: number, primary: boolean): "VERIFIED" | "FACT" | "HYPOTHESIS" {
  return independent >= SOURCES_TO_VERIFY ? "VERIFIED" : primary ? "FACT" : "HYPOTHESIS";
}

/** Compares all the sources once, and gives a count of the independent ones among any of their ids. */
export function independenceAmong(compared: ComparedSource[]): (ids: string[]) => number {
  const groups = independentGroups(compared);
  // A site that mirrors three works joins them in one group, so a group's members are compared again without the rest.
  const countIn = (group: string[], ids: string[]): number => {
    const members = compared.filter(({ id }) => group.includes(id) && ids.includes(id));
    return members.length < 2 ? members.length : independentGroups(members).length;
  };
  return (ids) => groups.reduce((sum, group) => sum + countIn(group, ids), 0);
}
