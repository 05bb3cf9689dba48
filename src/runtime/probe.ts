// `cs-scientist probe`: an agent runs its own test file. It only reads the session, so it works in a host's sandbox.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { mustBeActive } from "../engine/lifecycle.ts";
import { runCommand } from "../evidence/command.ts";
import { probeText } from "../evidence/probe/findings.ts";
import { type ProbeBench, placeProblem, probe } from "../evidence/probe/run.ts";
import { normalPath } from "../evidence/project/paths.ts";
import { badInput, refused } from "../protocol/fault.ts";
import { decodeText } from "../protocol/text.ts";
import { peek } from "../store/load.ts";
import type { Place } from "../store/project.ts";
import { sessionStateFile } from "../store/user-state.ts";
import { inCopy } from "./in-copy.ts";
import { maskerFor } from "./secrets.ts";
import { sceneOf } from "./world.ts";

export async function probeAs(place: Place, named: string, signal: AbortSignal): Promise<string> {
  const state = peek(place);
  mustBeActive(state);
  const [leave] = state.actions.flatMap((action) => (action.kind === "invoke_agent" && action.access?.probe) || []);
  if (!leave) throw refused(`No agent of ${place.id} is trying tests now, so there is nothing to probe.`);
  const scene = sceneOf(place, state);
  const { command, file } = leave;
  if (!scene.world.approved(command)) throw refused(`Nobody approved this command: ${command}`);
  const bytes = scene.world.file(file);
  if (!bytes) throw badInput(`${file} is missing. Write your tests there first.`);
  const path = normalPath(named);
  const problem = placeProblem(path, scene.world.exists);
  if (problem) throw badInput(problem);

  const { limits } = state.settings;
  const outputs = mkdtempSync(join(tmpdir(), "cs-scientist-output-"));
  const run: ProbeBench["run"] = (approved, { env: added, copy } = {}) => {
    signal.throwIfAborted();
    if (!copy) throw new Error("A probe runs in a copy.");
    const [line, env] = inCopy(place.root, approved, copy, added);
    return runCommand(line, {
      cwd: copy.root,
      outputFile: join(outputs, "output.txt"),
      timeoutMs: copy.seconds * 1000,
      maxBytes: limits.output_bytes,
      signal,
      env: { ...env, CS_SCIENTIST_AGENT: "1" },
    });
  };
  try {
    const runs = await probe(
      { root: place.root, stateDir: sessionStateFile(place, ""), limits, run },
      { command, sides: JSON.parse(scene.read(leave.sides)), path, text: decodeText(bytes) },
      ({ tests, timedOut }) => ({ old: timedOut || tests.some(({ status }) => status === "failed") }),
    );
    return maskerFor(place.root).text(probeText(runs));
  } finally {
    rmSync(outputs, { recursive: true, force: true });
  }
}
