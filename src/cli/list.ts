import { EXIT } from "../protocol/fault.ts";
import { listSessions } from "../runtime/sessions.ts";
import { findRoot } from "../store/project.ts";
import { print } from "./output.ts";

export function listCommand(options: { json?: boolean }): number {
  const sessions = listSessions(findRoot(process.cwd()));
  const width = Math.max(...sessions.map(({ id }) => id.length));
  const rows = sessions.map(
    ({ id, status, phase, updated, problem }) =>
      `${id.padEnd(width)}  ${status.padEnd(10)}  ${problem ?? `${phase.padEnd(11)}  ${updated.slice(0, 16).replace("T", " ")}`}`,
  );
  print(options, { sessions }, rows.join("\n") || 'No sessions here. Start one: cs-scientist run learn "QUESTION"');
  return EXIT.done;
}
