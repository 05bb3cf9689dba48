import { join } from "node:path";
import type { Audit, Findings } from "../../engine/audit.ts";
import { evolve } from "../../engine/evolve.ts";
import { jsonAt } from "../../engine/memory.ts";
import { emptyState } from "../../engine/state.ts";
import { Turn } from "../../engine/turn.ts";
import { objectId, withLf } from "../../evidence/project/blobs.ts";
import { judgeGreen, judgeRed } from "../../evidence/tests/judge.ts";
import { checkRunner } from "./audit-runner.ts";
import { type Freeze, freezeOf, type Seen } from "./bench.ts";
import { greenExpected, type Red } from "./implement.ts";
import { ledgerOf } from "./ledger.ts";
import { type DevScene, type Memory, taskLabel, taskOf, verifierCommands } from "./memory.ts";

type Facts = Seen & Pick<Freeze, "tree">;

export const audit: Audit<Memory> = {
  async check({ scene, commits, inProject, dir }, findings) {
    let state = emptyState();
    let red: Red | null = null;
    for (const event of commits.flatMap(({ events }) => events)) {
      if (event.type === "facts_recorded") {
        const then = new Turn<Memory>(state, scene.at, scene.world);
        const step = state.actions.find(({ id }) => id === event.id)?.step ?? "";
        const facts = ["task", "red", "green", "verify"].includes(step) ? jsonAt<Facts>(then, event.facts) : null;
        if (facts?.problems.length === 0) {
          if (step === "task") red = null;
          if (step === "red") red = facts as Red;
          if (step === "green") checkGreen(then, `The green of ${taskLabel(then)} (${event.id})`, facts, red, findings);
          if (step === "green" || step === "verify")
            await checkRunner(then, step, event.id, facts.tree, join(dir, "blobs"), findings);
          if (step === "verify") checkVerify(then, `VERIFY (${event.id})`, facts, findings);
        }
      }
      state = evolve(state, event);
    }
    if (inProject && state.status === "completed" && scene.memory.frozen) listDrift(scene, findings);
  },
  commands: (scene) => (scene.memory.scope ? verifierCommands(scene) : []),
};

function checkGreen(scene: DevScene, what: string, facts: Facts, red: Red | null, findings: Findings): void {
  const problems = changedTests(scene, facts, findings).map((path) => `${what} came with the frozen ${path} changed.`);
  const run = facts.runs.at(-1);
  if (taskOf(scene).tests.length > 0 && run && !isRed(red)) problems.push(`${what} follows no red.`);
  if (run)
    problems.push(...judgeGreen(run, greenExpected(scene)).problems.map((text) => `${what} is not green: ${text}`));
  if (run || problems.length > 0) findings.checked("tests", ...problems);
  else findings.note("unproven", `No test ran for ${taskLabel(scene)}.`);
}

function isRed(red: Red | null): boolean {
  const run = red?.runs.at(-1);
  if (!red || !run) return false;
  const alreadyPassing = red.names.filter((name) => !red.failed.includes(name));
  return judgeRed(run, { names: red.names, alreadyPassing }).problems.length === 0;
}

function checkVerify(scene: DevScene, what: string, facts: Facts, findings: Findings): void {
  const changed = changedTests(scene, facts, findings);
  if (!scene.memory.thawed) {
    findings.checked("tests", ...changed.map((path) => `${what} passed with the frozen ${path} changed.`));
    return;
  }
  findings.checked("tests");
  if (changed.length > 0)
    findings.note("caveat", `Tests were edited after a review, with no red: ${changed.join(", ")}.`);
}

function changedTests(scene: DevScene, { tree }: Facts, findings: Findings): string[] {
  const { tests } = freezeOf(scene).frozen;
  const { outputs } = ledgerOf(scene);
  const changed = Object.keys(tests).filter((path) => tree[path] !== tests[path] && !outputs.includes(path));
  // A snapshot file may gain entries, which a hash cannot tell from an edit.
  const grown = changed.filter((path) => path.endsWith(".snap") && tree[path]);
  for (const path of grown) findings.note("unproven", `${path} changed while frozen; it may only have gained entries.`);
  return changed.filter((path) => !grown.includes(path));
}

function listDrift(scene: DevScene, findings: Findings): void {
  for (const [path, hash] of Object.entries(freezeOf(scene).frozen.tests)) {
    const bytes = scene.world.file(path);
    if (!bytes) findings.note("drift", `${path}, a frozen test, is gone.`);
    else if (objectId(withLf(Buffer.from(bytes))) !== hash)
      findings.note("drift", `${path}, a frozen test, has changed.`);
  }
}
