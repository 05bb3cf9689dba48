import { FIRST_RUN } from "../loader/catalog.ts";
import { foldersWithNoJournal } from "../runtime/no-journal.ts";
import { listSessions, missingSessions, type SessionSummary } from "../runtime/sessions.ts";
import { findRoot } from "../store/project.ts";
import { print } from "./output.ts";

export async function listCommand(options: { json?: boolean }): Promise<void> {
  const root = findRoot(process.cwd());
  const sessions = listSessions(root);
  for (const id of foldersWithNoJournal(root))
    sessions.push((await import("../extras/plugin-import/show.ts")).summariseFolder({ root, id }));
  sessions.push(...missingSessions(root));
  const width = Math.max(...sessions.map(({ id }) => id.length));
  const rows = sessions.map((each) => `${each.id.padEnd(width)}  ${each.status.padEnd(10)}  ${detailOf(each)}`);
  print(options, { sessions }, rows.join("\n") || `No sessions here. Start one: ${FIRST_RUN}`);
}

function detailOf({ status, phase, updated, problem, continued_as, worktree }: SessionSummary): string {
  const where = `${phase.padEnd(11)}  ${updated.slice(0, 16).replace("T", " ")}${worktree ? `  in ${worktree.root}` : ""}`;
  if (status !== "unchecked") return problem?.replaceAll("\n", "\n  ") ?? where;
  return `${where}  no journal${continued_as ? `; continued as ${continued_as}` : ""}`;
}
