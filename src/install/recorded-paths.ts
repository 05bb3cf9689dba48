import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { orNull } from "../protocol/or-null.ts";
import type { Machine, RenderedFile } from "./target.ts";

const FILE = "install-paths.json";

const RecordedPaths = z.object({ node: z.string(), state_dir: z.string() });

/** What an install took from the machine. `doctor` may run under another Node, and must judge the install's own. */
export function recordedPathsFile({ node, stateDir }: Machine): RenderedFile {
  return { path: FILE, content: `${JSON.stringify({ node, state_dir: stateDir }, null, 2)}\n` };
}

/** The machine as the install in `ownDir` saw it. A missing or damaged record is for the check of files to report. */
export function asRecorded(machine: Machine, ownDir: string): Machine {
  const found = orNull(() => RecordedPaths.parse(JSON.parse(readFileSync(join(ownDir, FILE), "utf8"))));
  return found ? { ...machine, node: found.node, stateDir: found.state_dir } : machine;
}
