// The one shell line that `access.snapshot` opens. The headless guard embeds these patterns, so they stand alone.

const SESSION = String.raw`(?: +--session[ =]+["']?([\w-]+)["']?)?`;
/** Nothing in any of the three forms means anything to a shell. PowerShell takes typographic quotes for plain ones. */
const LOCATION = String.raw`'([^'‘’‚‛\r\n]+)'|"([^"“”„$\x60\\\r\n]+)"|([\p{L}\p{M}\p{N}_.,:/?=%+@~#-]+)`;

/** Captures the session, the location in single, double or no quotes, and the session again. */
export const SNAPSHOT_LINE = new RegExp(`^cs-scientist +snapshot${SESSION} +(?:${LOCATION})${SESSION}$`, "u");

export const WEB_ADDRESS = /^https?:\/\//i;

/** What the command line would read as something other than a path from the working directory. */
export const NO_PLAIN_PATH = /^(?:[-~\s]|file:)/i;

/** A snapshot is a copy that the worker can read, so it must not reach what the worker's own tools are kept from. */
export const NOT_A_SOURCE =
  "A worker's snapshot takes an http(s) address, or a file in the project that is not hidden. The person adds any other source.";

/** A slow server may take its whole time limit, and the user may have set the shell's own below that. */
export const SNAPSHOT_TIMEOUT_MS = 600_000;

export function snapshotUsage(session: string): string {
  return (
    `To take a source, run this with one URL or path and nothing else on the line: cs-scientist snapshot 'URL' --session ${session}\n` +
    "Use double quotes for one with an apostrophe. Read and search with the file tools."
  );
}

/** The location, and the same as one shell word. Null if the line is anything but a snapshot for this session. */
export function parseSnapshotLine(line: string, session: string): { location: string; word: string } | null {
  const [, before = session, single, double, bare, after = session] = SNAPSHOT_LINE.exec(line.trim()) ?? [];
  const location = single ?? double ?? bare;
  if (location === undefined || before !== session || after !== session) return null;
  return { location, word: double === undefined ? `'${location}'` : `"${location}"` };
}
