import { basename, join } from "node:path";
import { knownSecrets } from "../evidence/secrets/known.ts";
import { maskBytes } from "../evidence/secrets/mask.ts";
import { shortHash } from "../protocol/hash.ts";
import { sessionPath } from "../protocol/paths.ts";
import { isOutOfBounds } from "./bounds.ts";
import { writeWhole } from "./files.ts";
import { type Place, sessionDir } from "./project.ts";
import { sessionStateFile } from "./user-state.ts";

/** Keeps content that is about to be replaced, and says where. `into` is the draft of a session's folder, while it is one. */
export function setAside(place: Place, path: string, content: Uint8Array, into = place): string {
  const name = `set-aside/${shortHash(content).slice(0, 8)}-${basename(path)}`;
  // The copy must be exact, so one of a secret, or of what a link led to, goes outside the project.
  if (isOutOfBounds(place, path) || maskBytes(content, knownSecrets(place.root)) !== content) {
    writeWhole(sessionStateFile(place, name), content, { durable: true, locked: true });
    return sessionStateFile(place, name);
  }
  writeWhole(join(sessionDir(into), name), content, { durable: true, locked: true });
  return sessionPath(place.id, name);
}
