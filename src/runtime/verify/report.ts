export type Check = "chain" | "files" | "views" | "gates" | "quotes" | "tests" | "run";

export type NoteKind = "override" | "waiver" | "caveat" | "callers_word" | "replay" | "unproven" | "stale" | "drift";

/** Where the checks of `verify` put what they find. */
export interface Findings {
  /** Counts one thing as checked. It failed if there are `problems`. */
  checked(check: Check, ...problems: string[]): void;
  note(kind: NoteKind, text: string): void;
}

/** One session in the output of `verify --json`. */
export interface Report {
  session: string;
  ok: boolean;
  /** These four are null when the chain is broken. */
  mode: string | null;
  status: string | null;
  outcome: string | null;
  /** The hash of the journal's last line. */
  head: string | null;
  /** How many things each check looked at. One that did not run is absent. */
  checked: Partial<Record<Check, number>>;
  problems: { check: Check | "drift"; text: string }[];
  notes: { kind: NoteKind; text: string }[];
  /** Set when `verify` itself failed, so that the session is neither verified nor found at fault. */
  error?: string;
}

export const CANNOT_PROVE = [
  "That the record is the original: hashes are not signatures, so someone could rewrite all of it, or put back an earlier copy. Compare the head with one that you trust.",
  "That a critic judged well, or that an instance id names a separate agent.",
  "That a snapshot is what its address served, or that a quote supports its claim.",
  "That recorded commands gave the recorded output, or that the tests are good ones.",
];

export function emptyReport(session: string): Report {
  return {
    session,
    ok: true,
    mode: null,
    status: null,
    outcome: null,
    head: null,
    checked: {},
    problems: [],
    notes: [],
  };
}

/** With `strict`, drift is a problem. */
export function findingsFor(report: Report, strict: boolean): Findings {
  return {
    checked(check, ...problems) {
      report.checked[check] = (report.checked[check] ?? 0) + 1;
      for (const text of problems) fail(report, check, text);
    },
    note(kind, text) {
      if (strict && kind === "drift") fail(report, kind, text);
      else if (!report.notes.some((note) => note.text === text)) report.notes.push({ kind, text });
    },
  };
}

/** Adds a problem, and counts nothing as checked. */
export function fail(report: Report, check: Check | "drift", text: string): void {
  report.ok = false;
  report.problems.push({ check, text });
}
