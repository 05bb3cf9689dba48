// A project and a user-state folder of their own, and the built programs run there under the preload.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

export const PACKAGE = fileURLToPath(new URL("../..", import.meta.url));
const PRELOAD = fileURLToPath(new URL("preload.cjs", import.meta.url));
const HUNG_MS = 120_000;

/** `disk` holds the project and the user's state; `folder` holds what must outlast a full disk. */
export function newStage(folder, disk = folder) {
  const [root, state, log] = [join(disk, "project"), join(disk, "state"), join(folder, "faults.jsonl")];
  for (const each of [folder, root, state]) mkdirSync(each, { recursive: true });
  writeFileSync(log, "");
  const env = { HOME: folder, TMPDIR: folder, XDG_STATE_HOME: state, CS_SCIENTIST_NO_VIEW: "1" };
  return { root, state, ...underPreload(root, env, log) };
}

export function underPreload(root, env, log) {
  const notes = () => readFileSync(log, "utf8").split("\n").slice(0, -1).map(JSON.parse);
  return {
    notes,
    /** `args` are the command line's; `script` is a program of this folder to run instead. */
    async run({ args = [], input = "", script }, { points = [], tracing = false } = {}) {
      const before = notes().length;
      const program = script
        ? ["--import", join(PACKAGE, "scripts/typescript.js"), join(PACKAGE, "stress/crash", script)]
        : [join(PACKAGE, "bin/cs-scientist.js")];
      const child = spawn(process.execPath, [...program, ...args], {
        cwd: root,
        timeout: HUNG_MS,
        env: {
          ...env,
          PATH: `${dirname(process.execPath)}:/usr/bin:/bin`,
          NODE_OPTIONS: `--require ${JSON.stringify(PRELOAD)}`,
          CRASH_PLAN: JSON.stringify({ log, points, tracing }),
        },
      });
      // It may be dead before it reads.
      child.stdin.on("error", () => {}).end(input);
      const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "exit")]);
      const added = (key) =>
        notes()
          .slice(before)
          .flatMap((entry) => entry[key] ?? []);
      return { code, stdout, stderr, hits: added("hit"), calls: added("call") };
    },
  };
}
