// What an agent hands in may repeat a secret that it has read.
import { join } from "node:path";
import { sourcesOf, sourceText } from "../engine/sources.ts";
import type { State } from "../engine/state.ts";
import type { Scene } from "../engine/turn.ts";
import { isJob, resultPath } from "../protocol/paths.ts";
import { writeWhole } from "../store/files.ts";
import { type Place, sessionDir } from "../store/project.ts";
import { readWithin } from "./read-within.ts";
import { maskerFor } from "./secrets.ts";
import { sceneOf } from "./world.ts";

export function maskReply(place: Place, state: State, reply: string): string {
  return maskerFor(place.root).text(reply, { spare: isExampleIn(sceneOf(place, state)) });
}

/** The worker wrote this file into the session's folder itself, so it is masked where it lies. */
export function maskResultFile(place: Place, state: State, id: string): void {
  const limit = state.settings.limits.result_bytes;
  const found = readWithin(sessionDir(place), `actions/${id}/result.json`, limit);
  if (!found?.length || found.length > limit) return;
  const masked = maskerFor(place.root).bytes(found, { spare: isExampleIn(sceneOf(place, state)) });
  if (masked !== found) writeWhole(join(place.root, resultPath(place.id, id)), masked, { locked: true });
}

/** A key that a stored source or a delivered file shows is being quoted, and the quote must stay true. */
function isExampleIn(scene: Scene): (value: string) => boolean {
  // Git ignores a job, and its page may show a made-up password.
  if (isJob(scene.state)) return () => true;
  const { artifacts, actions } = scene.state;
  const paths = [...Object.keys(artifacts), ...actions.flatMap((open) => ("writes" in open ? open.writes : []))];
  const answers = new Map<string, boolean>();
  const isShown = (value: string): boolean =>
    paths.some((path) => scene.fileText(path).includes(value)) ||
    sourcesOf(scene).some((source) => sourceText(scene, source).includes(value));
  return (value) => answers.get(value) ?? answers.set(value, isShown(value)).get(value) === true;
}
