// Real processes of the built command line, held at a gate so that the harness decides when they run.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { BIN } from "../../test/support/project.js";

const GATE = fileURLToPath(new URL("gate.cjs", import.meta.url));
/** Counted from each go. It only keeps a broken run from hanging. */
const PATIENCE_MS = 120_000;

const alive = new Set();
export const tally = { processes: 0 };

/** Starts every call, waits until all stand at the barrier, and lets them go together. A call is `{ args, input }`. */
export async function together(project, calls) {
  const racers = calls.map((call) => launch(project, call, "start"));
  await Promise.all(racers.map((racer) => racer.stopped()));
  for (const racer of racers) racer.go();
  return Promise.all(racers.map((racer) => racer.done));
}

export async function alone(project, ...args) {
  return (await together(project, [{ args }]))[0];
}

/** `stopped()` gives the pid at its next stop, or null once it has ended. With `unreaped`, its parent never waits for it. */
export function launch({ root, env }, call, stopAt, { unreaped = false } = {}) {
  const line = [process.execPath, "--require", GATE, BIN, ...call.args];
  const [command, ...args] = unreaped ? ["sh", "-c", '"$@" & exec sleep 120', "sh", ...line] : line;
  const child = spawn(command, args, {
    cwd: root,
    env: { ...env, PATH: process.env.PATH, STOP_AT: stopAt },
    stdio: ["pipe", "pipe", "pipe", "pipe"],
  });
  const patience = setTimeout(() => child.kill("SIGKILL"), PATIENCE_MS);
  tally.processes++;
  alive.add(child);
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
  child.stdin.on("error", () => {}).end(call.input ?? "");
  const channel = child.stdio[3];
  const stops = createInterface({ input: channel })[Symbol.asyncIterator]();
  return {
    stopped: async () => Number((await stops.next()).value) || null,
    go() {
      patience.refresh();
      channel.write(".");
    },
    kill: () => child.kill("SIGKILL"),
    done: once(child, "close").then(([code]) => {
      clearTimeout(patience);
      alive.delete(child);
      return { ...call, code, ...output, json: () => JSON.parse(output.stdout) };
    }),
  };
}

/** After a failure, some are still at their gate. */
export function endAll() {
  for (const child of alive) child.kill("SIGKILL");
}
