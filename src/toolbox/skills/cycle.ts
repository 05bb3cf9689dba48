import { constants, copyFileSync, existsSync, mkdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { errorCode, refused } from "../../protocol/fault.ts";
import { readLooseJson } from "../../protocol/loose-json.ts";
import type { Reading } from "../../protocol/reading.ts";
import { conform, jsonSchemaText } from "../../protocol/schema.ts";
import { decodeText } from "../../protocol/text.ts";
import { render } from "../../runtime/render.ts";
import { readUpTo } from "../../runtime/world.ts";
import { writeWhole } from "../../store/files.ts";
import { loadSkill } from "./index.ts";
import { createJob, discardJob, type Job } from "./job.ts";
import type { Skill } from "./skill.ts";

const DRAFT = "draft.json";

export type Checked = { problems: string[] } | { further: string } | { file: string; page: string; notes: string[] };

/** Opens a job, and says what its draft must hold. */
export async function begin(
  root: string,
  cwd: string,
  name: string,
  inputs: string[],
): Promise<{ job: string; draft_file: string; brief: string }> {
  const skill = await loadSkill(name);
  const job = createJob(root, { skill: name, inputs, cwd });
  try {
    const draftFile = join(job.dir, DRAFT);
    const task = render(`skills/${name}/brief`, { job: job.id, ...(await skill.brief(job)) }).trim();
    const brief = render("skills/brief", { job: job.id, task, draftFile, schema: jsonSchemaText(skill.draft) });
    return { job: job.id, draft_file: draftFile, brief };
  } catch (error) {
    discardJob(job);
    throw error;
  }
}

/** The page exists only while the draft that it was made from passes. */
export async function check(job: Job): Promise<Checked> {
  const skill = await loadSkill(job.skill);
  const file = join(job.dir, skill.file);
  rmSync(file, { force: true });
  const draft = readDraft(job, DRAFT, skill.draft);
  const reading = "problems" in draft ? draft : await skill.check(job, draft.value);
  if ("problems" in reading) return reading;
  if ("further" in reading.value) return reading.value;
  const { page, notes = [] } = reading.value;
  writeWhole(file, page);
  return { file, page, notes };
}

/** Reads a JSON file that a model wrote into the job's folder. */
export function readDraft<Draft>(job: Job, name: string, schema: Skill<Draft>["draft"]): Reading<Draft> {
  const limit = job.settings.limits.result_bytes;
  const bytes = readUpTo(join(job.dir, name), limit);
  if (!bytes) return { problems: [`${join(job.dir, name)} does not exist. Write it first.`] };
  if (bytes.length > limit) return { problems: [`${name} is over limits.result_bytes (${limit}). Shorten it.`] };
  const json = readLooseJson(decodeText(bytes));
  return "problems" in json ? json : conform(schema, json.value);
}

/** Copies the checked page to a new file. */
export async function save(job: Job, path: string): Promise<void> {
  const page = join(job.dir, (await loadSkill(job.skill)).file);
  if (!existsSync(page)) throw refused(`${job.id} has no checked page yet. Run: cs-scientist skill check ${job.id}`);
  mkdirSync(dirname(path), { recursive: true });
  try {
    copyFileSync(page, path, constants.COPYFILE_EXCL);
  } catch (error) {
    if (errorCode(error) !== "EEXIST") throw error;
    throw refused(`${path} exists, and is left as it is. Choose another name, or move that file first.`);
  }
}
