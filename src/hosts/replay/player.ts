import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { resultPath, sessionPath } from "../../protocol/paths.ts";
import { writeWhole } from "../../store/files.ts";
import type { Cycle } from "../headless/cycle.ts";
import { type Recording, takeFor } from "./recording.ts";

/** Writes recorded files into a project. */
export function layOut(recording: Recording, root: string, files: Record<string, string>): void {
  for (const [path, file] of Object.entries(files))
    writeWhole(join(root, path), readFileSync(join(recording.folder, file)));
}

/** Stands in for the model and the person. Every check and command still runs. */
export function player(recording: Recording): Pick<Cycle, "callAgent" | "askPerson"> {
  const recorded = (file: string): Buffer => readFileSync(join(recording.folder, file));
  return {
    async callAgent({ place, action }) {
      const { files = {}, removed = [], result, reply } = takeFor(recording, action);
      const placed = Object.fromEntries(
        Object.entries(files).map(([path, file]) => [
          path.replace(sessionPath("*", ""), sessionPath(place.id, "")),
          file,
        ]),
      );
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
