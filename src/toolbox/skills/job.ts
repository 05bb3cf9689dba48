import { lstatSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { badInput, errorCode, refused } from "../../protocol/fault.ts";
import { SESSIONS_FOLDER } from "../../protocol/paths.ts";
import type { Settings } from "../../protocol/settings.ts";
import { jsonDocument } from "../../protocol/text.ts";
import { resolveSettings } from "../../runtime/config.ts";
import { readJsonIfSound, writeWhole } from "../../store/files.ts";

const JOBS = `${SESSIONS_FOLDER}/skills`;

interface Request {
  skill: string;
  /** Paths, URLs or session ids, as they were typed. */
  inputs: string[];
  /** Where relative inputs start. */
  cwd: string;
}

/** One use of a checked skill. It needs no session, and has a folder of its own. */
export interface Job extends Request {
  id: string;
  root: string;
  /** Absolute. */
  dir: string;
  settings: Settings;
}

export function createJob(root: string, request: Request): Job {
  const settings = resolveSettings(root, {});
  if (lstatSync(join(root, JOBS), { throwIfNoEntry: false })?.isSymbolicLink())
    throw refused(`${JOBS} is a link, and would lead a job's files elsewhere. Delete the link and try again.`);
  // Jobs are scratch work: `skill save` puts a page where it belongs.
  writeWhole(join(root, JOBS, ".gitignore"), "*\n");
  for (let number = 1; ; number++) {
    const id = `${request.skill}-${number}`;
    const dir = join(root, JOBS, id);
    try {
      mkdirSync(dir);
    } catch (error) {
      if (errorCode(error) === "EEXIST") continue;
      throw error;
    }
    writeWhole(join(dir, "job.json"), jsonDocument(request));
    return { ...request, id, root, dir, settings };
  }
}

export function openJob(root: string, id: string): Job {
  const dir = join(root, JOBS, id);
  const request = /^[a-z-]+\d+$/.test(id) ? readJsonIfSound<Request>(join(dir, "job.json")) : null;
  if (!request) throw badInput(`There is no job "${id}" in ${JOBS}/. Start one: cs-scientist skill begin NAME`);
  return { ...request, id, root, dir, settings: resolveSettings(root, {}) };
}

export function discardJob({ dir }: Job): void {
  rmSync(dir, { recursive: true, force: true });
}
