// What an agent hands in may repeat a secret that it has read.
import { join } from "node:path";
import type { Mode } from "../engine/mode.ts";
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

/** A delivered file is the user's to keep and is never rewritten, so one with a secret of theirs goes back to its worker. */
export function refusingSecrets(mode: Mode, { root }: Place, { actions }: State, id: string): Mode {
  const name = actions.find((action) => action.id === id)?.step ?? "";
  const step = mode.steps[name];
  if (step?.kind !== "worker") return mode;
  const masker = maskerFor(root);
  const check: typeof step.check = (scene, result, action) => [
    ...action.writes.flatMap((path) =>
      masker
        .namesIn(scene.fileText(path))
        .map(
          (secret) => `${path} holds the value of ${secret}, a secret of the user's. Put a made-up value in its place.`,
        ),
    ),
    ...(step.check?.(scene, result, action) ?? []),
  ];
  return { ...mode, steps: { ...mode.steps, [name]: { ...step, check } } };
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
