import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { readUpTo } from "../../evidence/read-up-to.ts";
import { errorCode, refused } from "../../protocol/fault.ts";
import { hashOf } from "../../protocol/hash.ts";
import { readLooseJson } from "../../protocol/loose-json.ts";
import type { Reading } from "../../protocol/reading.ts";
import { conform, jsonSchemaText } from "../../protocol/schema.ts";
import { howToRaise } from "../../protocol/settings.ts";
import { decodeText, jsonDocument } from "../../protocol/text.ts";
import { render } from "../../runtime/render.ts";
import { readIfThere, readJsonIfSound, writeWhole } from "../../store/files.ts";
import { loadSkill } from "./index.ts";
import { createJob, discardJob, type Job } from "./job.ts";
import type { Skill } from "./skill.ts";

const DRAFT = "draft.json";
const RECEIPT = "checked.json";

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
  const draft = readDraft(job, skill.draft);
  const reading = "problems" in draft ? draft : await skill.check(job, draft.value);
  if ("problems" in reading) return reading;
  if ("further" in reading.value) return reading.value;
  const { page, notes = [] } = reading.value;
  writeWhole(join(job.dir, RECEIPT), jsonDocument({ draft: draftHash(job), page: hashOf(page) }));
  writeWhole(file, page);
  return { file, page, notes };
}

export function readDraft<Draft>(job: Job, schema: Skill<Draft>["draft"]): Reading<Draft> {
  const limit = job.settings.limits.result_bytes;
  const bytes = draftBytes(job);
  if (!bytes) return { problems: [`${join(job.dir, DRAFT)} does not exist. Write it first.`] };
  if (bytes.length > limit) {
    const raise = howToRaise("result_bytes", "check again");
    return { problems: [`${DRAFT} is over ${limit} bytes. Shorten it, or have the person ${raise}.`] };
  }
  const json = readLooseJson(decodeText(bytes));
  return "problems" in json ? json : conform(schema, json.value);
}

/** Copies the page to a new file, if it and its draft are still what was checked. */
export async function save(job: Job, path: string): Promise<void> {
  const { file } = await loadSkill(job.skill);
  const page = readIfThere(join(job.dir, file));
  const receipt = readJsonIfSound<{ draft: string; page: string }>(join(job.dir, RECEIPT));
  const again = `cs-scientist skill check ${job.id}`;
  if (!page || !receipt) throw refused(`${job.id} has no checked page yet. Run: ${again}`);
  if (hashOf(page) !== receipt.page)
    throw refused(
      `${file} was edited after its check, so its note on what code checked may be untrue. Put the changes in ${DRAFT}, then write the page anew: ${again}`,
    );
  if (draftHash(job) !== receipt.draft) throw refused(`${DRAFT} has changed since the page was written. Run: ${again}`);
  try {
    mkdirSync(dirname(path), { recursive: true });
  } catch (error) {
    if (!["EEXIST", "ENOTDIR"].includes(errorCode(error) ?? "")) throw error;
    throw refused(`${dirname(path)} cannot be a folder, since a file is in its way. Choose another path.`);
  }
  try {
    writeFileSync(path, page, { flag: "wx" });
  } catch (error) {
    if (errorCode(error) !== "EEXIST") throw error;
    throw refused(`${path} exists, and is left as it is. Choose another name, or move that file first.`);
  }
}

function draftBytes(job: Job): Uint8Array | null {
  return readUpTo(join(job.dir, DRAFT), job.settings.limits.result_bytes);
}

function draftHash(job: Job): string {
  return hashOf(draftBytes(job) ?? "");
}
