import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { mustGit } from "../../evidence/project/git.ts";
import { resultPath, sessionPath } from "../../protocol/paths.ts";
import { writeWhole } from "../../store/files.ts";
import type { Cycle } from "../headless/cycle.ts";
import { type Recording, takeFor } from "./recording.ts";

/** Writes recorded files into a project. */
export function layOut(recording: Recording, root: string, files: Record<string, string>): void {
  for (const [path, file] of Object.entries(files))
    writeWhole(join(root, path), readFileSync(join(recording.folder, file)));
}

/** Writes the project as the recorded session found it. */
export async function layOutProject(recording: Recording, root: string): Promise<void> {
  if (recording.committed) {
    layOut(recording, root, recording.committed);
    // The person's own settings could sign the commit, or run hooks.
    const env = { GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };
    const commit = ["-c", "user.name=demo", "-c", "user.email=demo@example.invalid", "commit", "-m", "Start"];
    for (const args of [["init"], ["add", "-A"], commit]) await mustGit(root, args, { env });
  }
  layOut(recording, root, recording.project ?? {});
}

/** A take's files, with the session's id in their paths. */
export function inSession(files: Record<string, string>, id: string): Record<string, string> {
  const placed = (path: string): string => path.replace(sessionPath("*", ""), sessionPath(id, ""));
  return Object.fromEntries(Object.entries(files).map(([path, file]) => [placed(path), file]));
}

/** Stands in for the model and the person. Every check and command still runs. */
export function player(recording: Recording): Pick<Cycle, "callAgent" | "askPerson"> {
  const recorded = (file: string): Buffer => readFileSync(join(recording.folder, file));
  return {
    async callAgent({ place, action }) {
      const { files = {}, removed = [], result, reply } = takeFor(recording, action);
      const placed = inSession(files, place.id);
      const written = result ? { ...placed, [resultPath(place.id, action.id)]: result } : placed;
      for (const path of removed) rmSync(join(place.root, path), { force: true });
      layOut(recording, place.root, written);
      const instance = action.resume ?? `replay-${action.id}`;
      return { kind: "replied", instance, reply: reply ? recorded(reply).toString() : "Done." };
    },
    async askPerson({ action }) {
      const { reply } = takeFor(recording, action);
      return reply ? recorded(reply).toString() : null;
    },
  };
}
