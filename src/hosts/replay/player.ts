import { readFileSync } from "node:fs";
import { join } from "node:path";
import { resultPath } from "../../protocol/paths.ts";
import { writeWhole } from "../../store/files.ts";
import type { Cycle } from "../headless/cycle.ts";
import { type Recording, takeFor } from "./recording.ts";

/** Stands in for the model and the person. Every check and command still runs. */
export function player(recording: Recording): Pick<Cycle, "callAgent" | "askPerson"> {
  const recorded = (file: string): Buffer => readFileSync(join(recording.folder, file));
  return {
    async callAgent({ place, action }) {
      const { files = {}, result, reply } = takeFor(recording, action);
      const written = result ? { ...files, [resultPath(place.id, action.id)]: result } : files;
      for (const [path, file] of Object.entries(written)) writeWhole(join(place.root, path), recorded(file));
      const instance = action.resume ?? `replay-${action.id}`;
      return { kind: "replied", instance, reply: reply ? recorded(reply).toString() : "Done." };
    },
    async askPerson({ action }) {
      const { reply } = takeFor(recording, action);
      return reply ? recorded(reply).toString() : null;
    },
  };
}
