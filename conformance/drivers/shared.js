import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { CLI } from "../../test/hosts/support/world.js";

export const NO_RELAY = "No model stands between the runtime and the agents: the runtime starts each one itself.";

/** Makes a world share this process's user state, where scenes are set, and gives it the command line. */
export function joinWorld(world) {
  world.env.XDG_STATE_HOME = process.env.XDG_STATE_HOME;
  return { world, cli: (args, options) => world.run(process.execPath, [CLI, ...args], options) };
}

/** A host with cs-scientist installed does this itself. */
export function putOnPath(world) {
  const launcher = `#!/bin/sh\nexec '${process.execPath}' '${CLI}' "$@"\n`;
  writeFileSync(join(world.bin, "cs-scientist"), launcher, { mode: 0o755 });
}

/** Runs the command line in a run's project, and keeps what it printed. */
export async function command(run, args, options) {
  const result = await run.cli(args, options);
  run.output.push(result.stdout, result.stderr);
  return result;
}
