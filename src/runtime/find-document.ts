// The document that a mode works from: a file that the person names, or the result of another session.
import { existsSync, realpathSync, statSync } from "node:fs";
import { join, resolve, sep } from "node:path";
import { hidesWork } from "../engine/state.ts";
import type { Argument, FoundDocument } from "../mode/context.ts";
import { badInput, refused } from "../protocol/fault.ts";
import { SESSIONS_FOLDER } from "../protocol/paths.ts";
import { oneLine } from "../protocol/text.ts";
import { peek } from "../store/load.ts";
import { sessionDir, sessionIds } from "../store/project.ts";
import { projectPath } from "./intake.ts";
import { listSessions } from "./sessions.ts";

export function findDocument(root: string, named: Argument[], files: Record<string, string>): FoundDocument {
  const names = Object.values(files);
  if (named.length > 1) throw badInput(`This takes one file or session, and got ${named.length}. Name one.`);
  const [input] = named;
  const paths = input?.text ? [resolve(root, input.path), join(root, SESSIONS_FOLDER, input.text)] : [];
  const path = realpathSync(paths.find(existsSync) ?? sessionDir({ root, id: onlySession(root, input, files) }));
  const file = statSync(path).isDirectory() ? names.map((name) => join(path, name)).find(existsSync) : path;
  const id = sessionIds(root).find((id) => (path + sep).startsWith(realpathSync(sessionDir({ root, id })) + sep));
  const state = id === undefined ? null : peek({ root, id });
  if (state && hidesWork(state))
    throw refused(`${id} is not finished, and its folder holds answer keys. Finish it first, or name another file.`);
  if (!file)
    throw badInput(`${id ?? input?.text} has no ${names.join(" or ")}. Name a file, or a session that has one.`);
  return { path: projectPath(root, realpathSync(file)), topic: state?.topic ?? "" };
}

function onlySession(root: string, input: Argument | undefined, files: Record<string, string>): string {
  const prefix = input?.text;
  const sessions = listSessions(root).filter(({ id, mode, worktree }) =>
    prefix
      ? !worktree && id.startsWith(prefix)
      : mode in files && existsSync(join(sessionDir({ root, id }), files[mode] ?? "")),
  );
  const [first] = sessions;
  if (first && sessions.length === 1) return first.id;
  if (first) {
    const choices = sessions.map(({ id, topic }) => `\n  ${id}: ${oneLine(topic, 80)}`).join("");
    throw badInput(`Several sessions would do. Begin again with the id of one:${choices}`);
  }
  throw badInput(
    prefix
      ? `"${prefix}" is neither a file (looked for ${input.path}) nor a session. Check the path, or run: cs-scientist list`
      : `No ${Object.keys(files).join(" or ")} session here has a ${Object.values(files).join(" or ")}. Name a file instead.`,
  );
}
