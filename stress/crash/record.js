// All that a finished session must have in common with a clean run of it, with times and hashes taken out.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";

/** A recovery leaves these behind, and a resumed session says that it was resumed. */
const OF_RECOVERY = /^(work_started|action_released|driver_changed)$/;
const OF_RECOVERY_TEXT = /"session_resume"|last line was cut short/;
/** In a host, a call whose result never got in is made again. */
const OF_A_LOST_CALL = /"(action_claimed|instance_assigned|subagent_dispatch|gate_dispatch)"|ended with no reply/;
/** Prompts quote the log, and a command's output has its timings. */
const COMPARED = /^(?:[^/]+\.(?:md|json)|actions\/\w+\/(?:result-kept\.json|reply\.md|answer\.md|files\/.*))$/;
export const LITTER = /\.tmp$|\/\.lock|\/\.starting/;

/** Text by name: the journal's events, the log, the session's views and results, and every file of the project. */
export function recordOf({ root }, { session, outcome }, { inHost }) {
  const folder = `.cs-scientist/${session}/`;
  const read = (path) => readFileSync(join(root, path), "utf8");
  const lines = (name) => read(`${folder}${name}`).trimEnd().split("\n");
  const kept = (line) => !OF_RECOVERY_TEXT.test(line) && !(inHost && OF_A_LOST_CALL.test(line));
  const events = lines("journal.jsonl")
    .flatMap((line) => JSON.parse(line).events)
    .filter(({ type }) => !OF_RECOVERY.test(type));
  const record = {
    outcome,
    sessions: readdirSync(join(root, ".cs-scientist"))
      .filter((name) => !name.startsWith("."))
      .join("\n"),
    events: events.map(JSON.stringify).filter(kept).join("\n"),
    log: lines("activity_log.jsonl").filter(kept).join("\n"),
  };
  for (const path of filesUnder(root)) {
    const own = path.startsWith(folder) && COMPARED.test(path.slice(folder.length)) && !LITTER.test(path);
    if (own || !path.startsWith(".cs-scientist/")) record[path] = read(path);
  }
  return new Map(Object.entries(record).map(([name, text]) => [timeless(name), timeless(text.replaceAll(root, ""))]));
}

/** The first difference, or null. */
export function difference(expected, found) {
  for (const name of new Set([...expected.keys(), ...found.keys()])) {
    if (!found.has(name)) return `${name} is missing`;
    if (!expected.has(name)) return `${name} is not in a clean run`;
    const [ours, theirs] = [found, expected].map((record) => [...record.get(name).split("\n"), "(the end)"]);
    const at = ours.findIndex((line, index) => line !== theirs[index]);
    if (at >= 0) return `${name}, line ${at + 1}:\n  clean: ${theirs[at]}\n  found: ${ours[at]}`;
  }
  return null;
}

export function filesUnder(root) {
  return readdirSync(root, { recursive: true }).filter((path) => statSync(join(root, path)).isFile());
}

function timeless(text) {
  return text
    .replace(/\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d)?(?:\.\d+)?(?:Z|[+-]\d\d:\d\d)?)?/g, "TIME")
    .replace(/\d{6}[- ]\d\d:?\d\d:?\d\d|(?<=_)\d{8}/g, "TIME")
    .replace(/[0-9a-f]{64}/g, "HASH")
    .replace(/notes\/\d+-/g, "notes/")
    .replace(/(agent-a\d+)-\d+/g, "$1")
    .replace(/duration_ms:? [\d.]+|duration\W+(?:\d+[hms] ?)+/gi, "duration");
}
