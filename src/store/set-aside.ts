import { basename, join } from "node:path";
import { shortHash } from "../protocol/hash.ts";
import { sessionPath } from "../protocol/paths.ts";
import { writeWhole } from "./files.ts";
import type { Place } from "./project.ts";

/** Keeps content that is about to be replaced, and says where. */
export function setAside(place: Place, path: string, content: Uint8Array): string {
  const kept = sessionPath(place.id, `set-aside/${shortHash(content).slice(0, 8)}-${basename(path)}`);
  writeWhole(join(place.root, kept), content, { durable: true });
  return kept;
}
