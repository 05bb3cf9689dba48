import { join } from "node:path";
import { fenced } from "../../../protocol/text.ts";
import { writeWhole } from "../../../store/files.ts";
import type { Job } from "../job.ts";

/** The hosts cut off a command's output not far above this. */
const MOST_BYTES_SHOWN = 16_000;

/** Data for a brief: in place if it is short, else the name of a file that holds it. */
export function listing(job: Job, name: string, lines: string[]): string {
  const text = lines.join("\n");
  if (Buffer.byteLength(text) <= MOST_BYTES_SHOWN) return fenced(text);
  writeWhole(join(job.dir, name), `${text}\n`);
  return `Read them in \`${join(job.dir, name)}\`.`;
}
