import { existsSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Beginning } from "../../engine/begin.ts";
import { findMode } from "../../loader/catalog.ts";
import { MANUAL } from "../../protocol/action.ts";
import { badInput } from "../../protocol/fault.ts";
import { JOBS } from "../../protocol/paths.ts";
import { writeWhole } from "../../store/files.ts";
import { hasExisted } from "../../store/gone.ts";
import { type Place, sessionDir } from "../../store/project.ts";
import { sessionStateFile } from "../../store/user-state.ts";
import { projectPath } from "../intake.ts";
import { start } from "../start.ts";
import { briefConversation } from "./brief.ts";
import { advance, DRAFT, jobFile, jobName, jobsFolder, SKILLS } from "./job.ts";

export interface Begun {
  job: string;
  draft_file: string;
  brief: string;
}

/** Opens a job, and says what its draft must hold. Relative inputs start at `cwd`. */
export async function beginJob(
  root: string,
  cwd: string,
  skill: string,
  inputs: string[],
  earlier?: Pick<Beginning, "id" | "inherit">,
): Promise<Begun> {
  if (!SKILLS.includes(skill)) throw badInput(`There is no checked skill "${skill}". Use one of: ${SKILLS.join(", ")}`);
  // Jobs are scratch work: `skill save` puts a page where it belongs.
  writeWhole(join(jobsFolder(root), ".gitignore"), "*\n");
  const args = inputs.map((text) => ({ text, path: projectPath(root, resolve(cwd, text)) || "." }));
  const request = {
    mode: skill,
    // As bytes, since a text that names a file would stand for what the file holds.
    topic: Buffer.from([`/${skill}`, ...inputs].join(" ")),
    sources: findMode(skill)?.takesSources ? inputs : [],
    cwd,
    job: { args, newId: () => earlier?.id ?? freeId(root, skill) },
  };
  const place = await start(root, request, MANUAL, { existing: () => null, inherit: earlier?.inherit });
  try {
    await advance(place);
    return { job: jobName(place), draft_file: jobFile(place, DRAFT), brief: await briefConversation(place) };
  } catch (error) {
    discardJob(place);
    throw error;
  }
}

export function discardJob(place: Place): void {
  for (const folder of [sessionDir(place), sessionStateFile(place, "")]) rmSync(folder, { recursive: true });
}

function freeId(root: string, skill: string): string {
  for (let number = 1; ; number++) {
    const place = { root, id: `${JOBS}/${skill}-${number}` };
    if (!existsSync(sessionDir(place)) && !hasExisted(place)) return place.id;
  }
}
