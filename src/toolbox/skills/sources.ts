import { refused } from "../../protocol/fault.ts";
import type { Job } from "./job.ts";

export async function takeSource(
  _job: Job,
  _location: string,
  _cwd: string,
): Promise<{ document: object; text: string }> {
  throw refused("Not built yet.");
}
