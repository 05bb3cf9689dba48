// The shell lines that `access.snapshot` and `access.probe` open. The headless guard embeds these patterns.

const SESSION = String.raw`(?: +--session[ =]+["']?([\w-]+)["']?)?`;
/** Nothing in any of the three forms means anything to a shell. PowerShell takes typographic quotes for plain ones. */
const LOCATION = String.raw`'([^'‘’‚‛\r\n]+)'|"([^"“”„$\x60\\\r\n]+)"|([\p{L}\p{M}\p{N}_.,:/?=%+@~#-]+)`;

/** Captures the session, the location in single, double or no quotes, and the session again. */
const lineOf = (verb: string): RegExp =>
  new RegExp(`^cs-scientist +${verb}${SESSION} +(?:${LOCATION})${SESSION}$`, "u");

export const SNAPSHOT_LINE = lineOf("snapshot");
export const PROBE_LINE = lineOf("probe");

export const WEB_ADDRESS = /^https?:\/\//i;

/** What the command line would read as something other than a path from the working directory. */
export const NO_PLAIN_PATH = /^(?:[-~\s]|file:)/i;

/** A snapshot is a copy that the worker can read, so it must not reach what the worker's own tools are kept from. */
export const NOT_A_SOURCE =
  "A worker's snapshot takes an http(s) address, or a file in the project that is not hidden. The person adds any other source.";

/** A slow server or test may take its whole time limit, and the user may have set the shell's own below that. */
export const OWN_LINE_TIMEOUT_MS = 600_000;

export function snapshotUsage(session: string): string {
  return (
    `To take a source, run this with one URL or path and nothing else on the line: cs-scientist snapshot 'URL' --session ${session}\n` +
    "Use double quotes for one with an apostrophe. Read and search with the file tools."
  );
}

export function probeUsage(session: string): string {
  return `To run your tests, run this with nothing else on the line: cs-scientist probe 'PATH' --session ${session}`;
}

/** The location, and the same as one shell word. Null unless the line has that form, and is for this session. */
export function parseOwnLine(form: RegExp, line: string, session: string): { location: string; word: string } | null {
  const [, before = session, single, double, bare, after = session] = form.exec(line.trim()) ?? [];
  const location = single ?? double ?? bare;
  if (location === undefined || before !== session || after !== session) return null;
  return { location, word: double === undefined ? `'${location}'` : `"${location}"` };
}
