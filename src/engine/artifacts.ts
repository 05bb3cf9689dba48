import type { Artifact } from "../protocol/events.ts";
import { hashOf } from "../protocol/hash.ts";
import { howToRaise } from "../protocol/settings.ts";
import type { Scene } from "./turn.ts";

/** Whether a file differs from its accepted copy, or has none. */
export function differs({ state, world }: Scene, path: string): boolean {
  const bytes = world.file(path);
  return !bytes || hashOf(bytes) !== state.artifacts[path]?.copy.hash;
}

/** Accepted files that have changed although no open action may write them. */
export function changedArtifacts(scene: Scene): Artifact[] {
  const writable = scene.state.actions.flatMap((action) => (action.kind === "invoke_agent" ? action.writes : []));
  return Object.values(scene.state.artifacts).filter(({ path }) => !writable.includes(path) && differs(scene, path));
}

/** A delivered file is the user's to keep and is never rewritten, so one with a secret of theirs goes back to its worker. */
export function secretProblems(scene: Scene, writes: string[]): string[] {
  return writes.flatMap((path) =>
    (scene.world.secretsIn?.(scene.fileText(path)) ?? []).map(
      (secret) => `${path} holds the value of ${secret}, a secret of the user's. Put a made-up value in its place.`,
    ),
  );
}

/** What is wrong with the files of a worker that says it is done. */
export function fileProblems(scene: Scene, writes: string[], mayChangeNothing = false): string[] {
  const limit = scene.state.settings.limits.result_bytes;
  const problems = writes.flatMap((path) => {
    const bytes = scene.world.file(path);
    if (!bytes) return [`${path} is missing. Write it.`];
    if (bytes.length > limit)
      return [`${path} is over ${limit} bytes. Shorten it, or have the person ${howToRaise("result_bytes")}.`];
    return scene.fileText(path).trim() ? [] : [`${path} is empty. Write it.`];
  });
  if (!mayChangeNothing && writes.length > 0 && !writes.some((path) => differs(scene, path))) {
    problems.push(
      `Nothing has changed in ${writes.join(", ")} since the last result. Make the change that was asked for.`,
    );
  }
  for (const { path, copy, action } of changedArtifacts(scene)) {
    problems.push(
      `${path} changed after it was accepted at ${action}. If you changed it, restore it from ${scene.pathOf(copy)}. ` +
        "Your result must then be true of the restored file. " +
        'If you did not, leave it and return status "blocked", and the person will be asked.',
    );
  }
  return problems;
}
