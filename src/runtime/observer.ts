// A user's `observe` runs in a thread of its own, which can be ended whatever the code does.
import { parentPort, Worker, workerData } from "node:worker_threads";
import { observeStepOf } from "../engine/observation.ts";
import type { State } from "../engine/state.ts";
import type { ModeSource } from "../loader/folder.ts";
import { blame, modeFault, refuseExit } from "../loader/guard.ts";
import { sessionMode } from "../loader/load.ts";
import type { Workbench } from "../mode/context.ts";
import type { RuntimeAction } from "../protocol/action.ts";
import type { CommandRun } from "../protocol/command.ts";
import { isDiskFull, refused } from "../protocol/fault.ts";
import { packageFile } from "../protocol/package-root.ts";
import { howToRaise } from "../protocol/settings.ts";
import type { Place } from "../store/project.ts";
import { workbench } from "./workbench.ts";
import { sceneOf } from "./world.ts";

const TICK_MS = 100;

export interface Observation {
  place: Place;
  state: State;
  action: RuntimeAction;
}

type Request =
  { run: Parameters<Workbench["run"]>; call: number } | { progress: string } | { facts: string } | { thrown: object };
type Reply = { call: number } & ({ ran: CommandRun } | { refusal: string });

/** Commands run in this thread, so that one is ended with the rest. The time that they take has its own limit. */
export async function observeApart(
  source: ModeSource,
  job: Observation,
  benchWith: (signal: AbortSignal) => Workbench,
): Promise<unknown> {
  const over = new AbortController();
  const bench = benchWith(over.signal);
  const site = { step: job.action.step, callback: "observe" };
  const seconds = bench.limits.command_seconds;
  const thread = new Worker(packageFile("dist/perform.cjs"), { workerData: job, execArgv: [], stdout: true });
  const commands = new Set<Promise<unknown>>();
  let ticks = 0;
  let watch: NodeJS.Timeout | undefined;
  try {
    return await new Promise((resolve, reject) => {
      const fail = (cause: string): void => reject(modeFault(source, site, cause));
      watch = setInterval(() => {
        if (bench.signal.aborted) reject(bench.signal.reason);
        else if (commands.size === 0 && ++ticks * TICK_MS > seconds * 1000)
          fail(`It did not finish within ${seconds} s. If it needs longer, ${howToRaise("command_seconds")}.`);
      }, TICK_MS);
      thread.on("message", (request: Request) => {
        if ("facts" in request) return resolve(JSON.parse(request.facts));
        if ("thrown" in request) return reject(blame(source, site, Object.assign(new Error(), request.thrown)));
        if ("progress" in request) return bench.progress(request.progress);
        const { call } = request;
        const command: Promise<unknown> = bench
          .run(...request.run)
          .then(
            (ran) => thread.postMessage({ call, ran }),
            (error) => (isDiskFull(error) ? reject(error) : thread.postMessage({ call, refusal: error.message })),
          )
          .finally(() => commands.delete(command));
        commands.add(command);
      });
      thread.on("error", (error) => reject(blame(source, site, error)));
      thread.on("exit", () => fail("It waits for something that will never happen."));
    });
  } finally {
    clearInterval(watch);
    over.abort();
    await Promise.all([thread.terminate(), ...commands]);
  }
}

/** The thread's side. */
export async function observeHere(): Promise<void> {
  const { place, state, action } = workerData as Observation;
  const port = parentPort as NonNullable<typeof parentPort>;
  const post = (request: Request): void => port.postMessage(request);
  // Node's own handler ends the thread with `process.exit`, and aborts the whole process if that throws.
  process.on("uncaughtException", (error: unknown) => {
    const { name, message, stack, code, syscall }: Partial<NodeJS.ErrnoException> =
      error instanceof Error ? error : new Error(String(error));
    post({ thrown: { name, message, stack, code, syscall } });
  });
  process.exit = refuseExit;
  let calls = 0;
  // With no listener left, a promise that nothing can settle ends the thread at once.
  const run: Workbench["run"] = (...args) =>
    new Promise((resolve, reject) => {
      const call = ++calls;
      port.on("message", function hear(reply: Reply) {
        if (reply.call !== call) return;
        port.off("message", hear);
        if ("ran" in reply) resolve(reply.ran);
        else reject(refused(reply.refusal));
      });
      post({ run: args, call });
    });
  const scene = sceneOf(place, state, await sessionMode(place, state));
  const bench = workbench(place, scene, action.id, [], new AbortController().signal, (progress) => post({ progress }));
  const facts = await observeStepOf(scene, action).observe(scene, { ...bench, run });
  post({ facts: JSON.stringify(facts) ?? "null" });
}
