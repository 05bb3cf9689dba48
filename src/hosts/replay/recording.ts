import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type Action, slotOf } from "../../protocol/action.ts";
import { refused } from "../../protocol/fault.ts";
import type { Flags } from "../../protocol/settings.ts";

/** What one action got. Files are named relative to the example's folder. */
export interface Take {
  /** A worker's result.json. */
  result?: string;
  /** A tool-less agent's reply, or a person's answer. */
  reply?: string;
  /** The project files that the worker wrote, each with the file that holds its content. `*` stands for the session's id. */
  files?: Record<string, string>;
  /** The project files that it deleted. */
  removed?: string[];
}

/** An example's recording.json, written by scripts/record-example.js. */
export interface Recording {
  folder: string;
  mode: string;
  name: string;
  /** The file that holds the topic. */
  topic: string;
  settings: Flags;
  /** The files that the project starts with, each with the file that holds its content. */
  project?: Record<string, string>;
  /** Set if it starts as a git repository: the files of its one commit. */
  committed?: Record<string, string>;
  /** Those of them that it was given as sources. */
  sources?: string[];
  /** Every command that the session ran. */
  commands?: string[];
  /** Who wrote the replies and answers. */
  provenance: string;
  takes: Record<string, Take>;
}

export function takeKey(action: Pick<Action, "step" | "branch" | "visit">): string {
  return `${slotOf(action)}#${action.visit}`;
}

export function readRecording(packageRoot: string, mode: string): Recording {
  const folder = join(packageRoot, "modes", mode, "example");
  const file = join(folder, "recording.json");
  if (!existsSync(file)) throw refused(`${file} is missing. Install cs-scientist again.`);
  return { ...(JSON.parse(readFileSync(file, "utf8")) as Recording), folder };
}

export function takeFor(recording: Recording, action: Action): Take {
  const take = recording.takes[takeKey(action)];
  if (take) return take;
  throw refused(
    `The recording has nothing for ${takeKey(action)}: this replay has left its path. Run the demo in an empty folder.`,
  );
}
