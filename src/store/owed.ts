import { existsSync, unlinkSync } from "node:fs";
import { resolve } from "node:path";
import type { Output } from "../engine/turn.ts";
import { hashOf } from "../protocol/hash.ts";
import { readIfThere, readJsonIfSound, writeWhole } from "./files.ts";
import type { Place } from "./project.ts";
import { setAside } from "./set-aside.ts";
import { sessionStateFile } from "./user-state.ts";

// A project's files change only after the journal line that accounts for them: written before it, they would look
// tampered with after a crash. What a line still owes is noted first, so that the next command can finish the job.

interface Owed {
  /** The hash of the journal line. */
  line: string;
  outputs: { path: string; base64: string; replaces: string | null }[];
}

export function owe(place: Place, line: string, outputs: Output[]): void {
  const owed: Owed = {
    line,
    outputs: outputs.map(({ content, ...rest }) => ({ ...rest, base64: Buffer.from(content).toString("base64") })),
  };
  writeWhole(owedFile(place), JSON.stringify(owed), { durable: outputs.length > 0, locked: true });
}

export function owes(place: Place): boolean {
  return existsSync(owedFile(place));
}

export function markPaid(place: Place): void {
  if (owes(place)) unlinkSync(owedFile(place));
}

/** Writes the files of the journal's last line, if its own process did not get to the end of them. */
export function payOwed(place: Place, lastLine: string): string[] {
  const owed = readJsonIfSound<Owed>(owedFile(place));
  if (owed?.line !== lastLine) return [];
  const outputs = owed.outputs.map(({ base64, ...rest }) => ({ ...rest, content: Buffer.from(base64, "base64") }));
  const notices = makeWayFor(place, outputs);
  writeOutputs(place, outputs);
  return notices;
}

/** Sets aside what these files would overwrite, unless it is the runtime's own, and says so. */
export function makeWayFor(place: Place, outputs: Output[], into = place): string[] {
  return outputs.flatMap(({ path }, at) => {
    if (outputs.findIndex((other) => other.path === path) < at) return [];
    const ours = outputs.flatMap((each) => (each.path === path ? [each.replaces, hashOf(each.content)] : []));
    const found = readIfThere(resolve(place.root, path));
    if (!found || ours.includes(hashOf(found))) return [];
    return [`${path} was replaced; what it held is in ${setAside(place, path, found, into)}.`];
  });
}

export function writeOutputs({ root }: Place, outputs: Output[]): void {
  for (const { path, content } of outputs) writeWhole(resolve(root, path), content, { durable: true, locked: true });
}

function owedFile(place: Place): string {
  return sessionStateFile(place, "owed.json");
}
