/**
 * Every agent instance that a session has seen, with its scope, as a line `"INSTANCE":"SCOPE"` each. It grows
 * with every call, and every command loads it: one string costs almost nothing to parse, copy or extend, where
 * thousands of keys cost milliseconds.
 */
export type Roster = string;

export function enrolled(roster: Roster, instance: string, scope: string): Roster {
  return `${roster}${startOfLine(instance)}${JSON.stringify(scope)}`;
}

/** The scope that the instance was last given, or null if the session has never seen it. */
export function scopeOfInstance(roster: Roster, instance: string): string | null {
  const start = startOfLine(instance);
  const at = roster.lastIndexOf(start);
  if (at < 0) return null;
  const end = roster.indexOf("\n", at + 1);
  return JSON.parse(roster.slice(at + start.length, end < 0 ? undefined : end)) as string;
}

export function isEnrolled(roster: Roster, instance: string): boolean {
  return roster.includes(startOfLine(instance));
}

function startOfLine(instance: string): string {
  return `\n${JSON.stringify(instance)}:`;
}
