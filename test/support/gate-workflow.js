// What a reviewer would give a saved gate workflow.
import { fileURLToPath } from "node:url";

export const WORKFLOWS = fileURLToPath(new URL("../../workflows", import.meta.url));

export const seatIn = (prompt) => /^ *SEAT: (\S+)/m.exec(prompt)?.[1];

/** A pass, or with `failure` a failure of C1 for that reason. */
export function reviewFor(prompt, failure) {
  const criteria = prompt
    .match(/(?<=^ *- )C\d+(?=:)/gm)
    .map((id) => (failure && id === "C1" ? { id, met: false, reason: failure } : { id, met: true, reason: "It is." }));
  return { verdict: failure ? "FAIL" : "PASS", criteria };
}
