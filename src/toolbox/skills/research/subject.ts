import { existsSync, realpathSync, statSync } from "node:fs";
import { join, resolve, sep } from "node:path";
import { hidesWork } from "../../../engine/state.ts";
import { badInput, refused } from "../../../protocol/fault.ts";
import { SESSIONS_FOLDER } from "../../../protocol/paths.ts";
import { oneLine } from "../../../protocol/text.ts";
import { listSessions } from "../../../runtime/sessions.ts";
import { peek } from "../../../store/load.ts";
import { sessionDir, sessionIds } from "../../../store/project.ts";
import type { Job } from "../job.ts";

/** The file that a skill works from. */
export interface Subject {
  /** Absolute. */
  file: string;
  /** The topic of the session that it belongs to, or empty. */
  topic: string;
}

/** The job's input is a file, a folder or a session. `files` names the file to take from each mode that has one. */
export function findSubject(job: Job, files: Record<string, string>): Subject {
  const { root, inputs } = job;
  const names = Object.values(files);
  if (inputs.length > 1) throw badInput(`${job.skill} takes one file or session, and got ${inputs.length}. Name one.`);
  const [input] = inputs;
  const paths = input ? [resolve(job.cwd, input), join(root, SESSIONS_FOLDER, input)] : [];
  const path = realpathSync(paths.find(existsSync) ?? sessionDir({ root, id: onlySession(job, files) }));
  const file = statSync(path).isDirectory() ? names.map((name) => join(path, name)).find(existsSync) : path;
  const id = sessionIds(root).find((id) => (path + sep).startsWith(realpathSync(sessionDir({ root, id })) + sep));
  const state = id === undefined ? null : peek({ root, id });
  if (state && hidesWork(state))
    throw refused(
      `The lesson ${id} is not finished, and its folder holds answer keys. Finish it first, or name another file.`,
    );
  if (!file) throw badInput(`${id ?? input} has no ${names.join(" or ")}. Name a file, or a session that has one.`);
  return { file, topic: state?.topic ?? "" };
}

function onlySession({ root, cwd, inputs: [prefix] }: Job, files: Record<string, string>): string {
  const sessions = listSessions(root).filter(({ id, mode }) =>
    prefix ? id.startsWith(prefix) : mode in files && existsSync(join(sessionDir({ root, id }), files[mode] ?? "")),
  );
  const [first] = sessions;
  if (first && sessions.length === 1) return first.id;
  if (first) {
    const choices = sessions.map(({ id, topic }) => `\n  ${id}: ${oneLine(topic, 80)}`).join("");
    throw badInput(`Several sessions would do. Begin again with the id of one:${choices}`);
  }
  throw badInput(
    prefix
      ? `"${prefix}" is neither a file (looked in ${cwd}) nor a session. Check the path, or run: cs-scientist list`
      : `No ${Object.keys(files).join(" or ")} session here has a ${Object.values(files).join(" or ")}. Name a file instead.`,
  );
}
