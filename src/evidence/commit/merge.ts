import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { git } from "../project/git.ts";

type Version = Buffer | null | undefined;

/** Makes the edit `from` → `to` in another version of the file. Null if they overlap, or a version is missing or binary. */
export async function applyEdit(scratch: string, version: Version, from: Version, to: Version): Promise<Buffer | null> {
  if (!version || !from || !to) return null;
  const files = Object.entries({ version, from, to });
  for (const [name, bytes] of files) writeFileSync(join(scratch, name), bytes);
  return git(scratch, ["merge-file", "--stdout", "--quiet", ...files.map(([name]) => name)]);
}
