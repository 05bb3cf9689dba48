import { type Commit, JOURNAL_VERSION } from "../protocol/events.ts";
import { refused } from "../protocol/fault.ts";
import { hashOf, shortHash } from "../protocol/hash.ts";
import { jsonLine } from "../protocol/text.ts";

export interface Line {
  commit: Commit;
  text: string;
  hash: string;
}

export interface Journal {
  /** The lines up to the first that is not sound. */
  lines: Line[];
  /** What is wrong with the next whole line, if there is one. */
  damage: string | null;
  /** What follows the last line end, when it is not a sound line. */
  torn: string;
  /** Whether the file is exactly its sound lines, each with its line end. */
  tidy: boolean;
}

const SUM = /,"sum":"([0-9a-f]{16})"\}$/;

/** A line ends with a checksum of itself, since nothing comes after the last one to vouch for it. */
export function encodeLine(commit: Commit): Line {
  const body = jsonLine(commit);
  const text = `${body.slice(0, -1)},"sum":"${shortHash(body)}"}`;
  return { commit, text, hash: hashOf(text) };
}

/** `earlier` are the lines of a previous reading: as far as the file still starts with them, they are not checked again. */
export function parseJournal(content: string, name: string, earlier: Line[] = []): Journal {
  const texts = content.replace(/^\uFEFF/, "").split(/\r?\n/);
  const lines: Line[] = [];
  for (const [at, text] of texts.entries()) {
    const last = at === texts.length - 1;
    if (!text) continue;
    const seen = earlier[lines.length];
    const same = seen?.text === text && earlier[lines.length - 1] === lines.at(-1);
    const line = same ? seen : decodeLine(text, lines.at(-1), name);
    if (typeof line !== "string") lines.push(line);
    else if (last && line === NOT_JSON) return { lines, damage: null, torn: text, tidy: false };
    else return { lines, damage: `line ${at + 1} ${line}`, torn: "", tidy: false };
  }
  return { lines, damage: null, torn: "", tidy: texts.at(-1) === "" };
}

const NOT_JSON = "is not JSON";

export function decodeLine(text: string, before: Line | undefined, name: string): Line | string {
  let commit: Commit | null;
  try {
    commit = JSON.parse(text) as Commit | null;
  } catch {
    return NOT_JSON;
  }
  if (commit?.v === undefined) return "is not a journal line";
  if (commit.v !== JOURNAL_VERSION) {
    throw refused(
      `${name} has format version ${JSON.stringify(commit.v)}, and this release reads version ${JOURNAL_VERSION}. ` +
        "Upgrade cs-scientist; the session has not been touched.",
    );
  }
  if (SUM.exec(text)?.[1] !== shortHash(text.replace(SUM, "}"))) return "has been edited";
  if (commit.prev !== (before?.hash ?? null))
    return "does not follow the line before it: one was removed, moved or edited";
  return { commit, text, hash: hashOf(text) };
}
