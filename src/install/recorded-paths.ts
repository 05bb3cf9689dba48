import { join } from "node:path";
import * as z from "zod";
import { jsonDocument } from "../protocol/text.ts";
import { readJsonIfSound } from "../store/files.ts";
import type { Machine, RenderedFile } from "./target.ts";

const FILE = "install-paths.json";

const RecordedPaths = z.object({ node: z.string(), state_dir: z.string() });

/** What an install took from the machine. `doctor` may run under another Node, and must judge the install's own. */
export function recordedPathsFile({ node, stateDir }: Machine): RenderedFile {
  return { path: FILE, content: jsonDocument({ node, state_dir: stateDir }) };
}

/** The machine as the install in `ownDir` saw it. A missing or damaged record is for the check of files to report. */
export function asRecorded(machine: Machine, ownDir: string): Machine {
  const found = RecordedPaths.safeParse(readJsonIfSound(join(ownDir, FILE))).data;
  return found ? { ...machine, node: found.node, stateDir: found.state_dir } : machine;
}
