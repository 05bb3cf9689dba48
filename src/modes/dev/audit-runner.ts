import type { Findings } from "../../engine/audit.ts";
import { breaches, weakenedRunner } from "../../evidence/freeze/index.ts";
import { readBlobs } from "../../evidence/project/blobs.ts";
import { isManifest } from "../../evidence/project/runner-files.ts";
import type { Tree } from "../../evidence/project/tree.ts";
import { freezeOf, runnerUse } from "./bench.ts";
import { isScaffold } from "./implement.ts";
import type { DevScene } from "./memory.ts";

/** Compares again, for an accepted run, what is frozen besides whole test files: runner settings and tests among code. */
export async function checkRunner(
  scene: DevScene,
  step: "green" | "verify",
  id: string,
  tree: Tree,
  blobDir: string,
  findings: Findings,
): Promise<void> {
  const { frozen, tree: before } = freezeOf(scene);
  const thawed = step === "verify" && scene.memory.thawed;
  const found = thawed
    ? await weakenedRunner(before, tree, blobDir, runnerUse(scene))
    : await breaches(frozen, { tree, blobDir });
  for (const { path } of found) {
    if (Object.hasOwn(frozen.tests, path) || (step === "green" && isScaffold(scene, path))) continue;
    const versions = [before[path], tree[path]].filter((hash) => hash !== undefined);
    const texts = await readBlobs(blobDir, versions);
    // Where only a part is frozen, hashes cannot tell which part changed.
    const inPart = thawed || isManifest(path) || Object.hasOwn(frozen.mixed, path);
    // A session with no ledger was held to a narrower idea of a runner's settings.
    if (!scene.memory.ledger && (thawed || /makefile$|\.mk$/i.test(path)))
      findings.note("unproven", `${path} changed before ${id}, in a way that was allowed at the time.`);
    else if (inPart && !versions.every((hash) => texts.has(hash)))
      findings.note(
        "unproven",
        `${path} changed before ${id}, and its versions are not here to compare what was frozen.`,
      );
    else findings.checked("tests", `The run at ${id} was accepted with frozen settings or tests in ${path} changed.`);
  }
}
