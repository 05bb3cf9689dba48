import type { FailedSource } from "../../../engine/sources.ts";
import { render } from "../../../runtime/render.ts";
import type { Job } from "../job.ts";
import { jobSources, sourceLine } from "../sources.ts";
import { listing } from "./listing.ts";

/** The part of a brief that names the person's own sources; empty if they gave none. */
export function givenShown(job: Job, failed: FailedSource[]): string {
  const lines = jobSources(job).map((source) => sourceLine(job, source));
  const sources = lines.length > 0 && listing(job, "given.txt", lines);
  return render("skills/deep-research/given", { sources, failed }).trim();
}
