// The engine's steps for an `observe` and a `run`.
import { readFileSync } from "node:fs";
import { setCaveat } from "../engine/lifecycle.ts";
import { ABORT, type ObserveStep, observe, type Steps } from "../engine/mode.ts";
import { userSaid } from "../engine/user-words.ts";
import { excerpt } from "../evidence/output.ts";
import type { Ran, StepOf } from "../mode/steps.ts";
import { fenced, oneLine, visible } from "../protocol/text.ts";
import { apply, leave, routesOf } from "./apply.ts";
import { contextOf, type Loaded, resolve } from "./context.ts";
import { capitals } from "./names.ts";

/** A command that has failed this often in a row goes to the person. */
const MOST_FAILURES = 3;

export function observeStep(mode: Loaded, step: Omit<StepOf<"observe">, "kind">): ObserveStep<unknown> {
  const { title, commands } = step;
  return observe<unknown, unknown>({
    title: title && ((scene) => resolve(title, contextOf(mode, scene))),
    quiet: step.quiet,
    phase: step.phase,
    commands: commands && ((scene) => resolve(commands, contextOf(mode, scene))),
    observe: async (scene, bench) => step.observe(contextOf(mode, scene), bench),
    accept: (turn, facts) => leave(turn, mode, step, step.after?.(facts, contextOf(mode, turn))),
    routes: routesOf(step),
  });
}

export function runSteps(mode: Loaded, name: string, step: StepOf<"run">): Steps<unknown> {
  const routes = routesOf(step);
  const [stuck, guidance, failures] = [`${name}.stuck`, `${name}.guidance`, `${name} failures`];
  const asks = !step.mayFail && routes.failed !== undefined && routes.passed !== undefined;
  const observation = observeStep(mode, {
    ...step,
    title: step.title ?? ((context) => `Running ${visible(resolve(step.command, context))}`),
    commands: (context) => [resolve(step.command, context)],
    async observe(context, bench): Promise<Ran> {
      const { command, exitCode, timedOut, outputFile } = await bench.run(resolve(step.command, context));
      return { command, passed: exitCode === 0, exitCode, timedOut, output: excerpt(readFileSync(outputFile, "utf8")) };
    },
  });
  const running = observe<unknown, Ran>({
    ...observation,
    observe: observation.observe as ObserveStep<unknown, Ran>["observe"],
    accept(turn, ran) {
      const { command, passed } = ran;
      turn.log("verifier_run", `Ran ${oneLine(command, 200)}.`, passed ? "passed" : "failed");
      const count = passed ? 0 : Number(turn.state.memory[failures] ?? 0) + 1;
      if (!step.mayFail) {
        setCaveat(turn, name, passed ? null : `${oneLine(command, 80)} failed`);
        apply(turn, mode, { proofs: [{ kind: "commands", name, commands: [command] }] });
        turn.announce(`${visible(command)} ${passed ? "passed" : ending(ran)}.`);
        if (!passed) turn.note(`\`${command}\` ${ending(ran)}`, fenced(ran.output));
      }
      const route = leave(turn, mode, step, step.after?.(ran, contextOf(mode, turn)), passed ? "passed" : "failed");
      if (!asks) return route;
      turn.emit({ type: "remembered", key: failures, value: count % MOST_FAILURES });
      return route === "failed" && count >= MOST_FAILURES ? "stuck" : route;
    },
    routes: asks ? { ...routes, stuck } : routes,
  });
  if (!asks) return { [name]: running };

  const blocked = "A command keeps failing, and a person must decide.";
  return {
    [name]: running,
    [stuck]: {
      kind: "ask",
      gateId: capitals(name),
      question(scene) {
        const ran: Ran = contextOf(mode, scene).steps[name];
        const lines = ran.output
          .trimEnd()
          .split("\n")
          .slice(-20)
          .map((line) => oneLine(line, 300));
        return scene.world.render("engine/command-failing", {
          command: visible(ran.command),
          times: MOST_FAILURES,
          lines,
        });
      },
      options: () => ["retry", "override", "abort"],
      blocked,
      accept: (_turn, choice) => choice,
      routes: { retry: guidance, override: routes.passed ?? "", abort: ABORT },
    },
    [guidance]: {
      kind: "ask",
      gateId: capitals(name),
      question: (scene) => scene.world.render("engine/guidance", {}),
      blocked,
      accept(turn, words) {
        userSaid(turn, "Guidance from the user", words);
        return "next";
      },
      routes: { next: routes.failed ?? "" },
    },
  };
}

function ending({ exitCode, timedOut }: Ran): string {
  return timedOut ? "ran out of time" : exitCode === null ? "was ended" : `failed with exit code ${exitCode}`;
}
