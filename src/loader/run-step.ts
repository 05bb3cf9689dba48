// The engine's steps for a `run`.
import { readFileSync } from "node:fs";
import { apply, leave, routesOf } from "../engine/apply.ts";
import { setCaveat } from "../engine/lifecycle.ts";
import { ABORT, type ObserveStep, type Steps } from "../engine/mode.ts";
import { capitals } from "../engine/names.ts";
import { recordPass } from "../engine/passes.ts";
import { guidanceStep } from "../engine/steps/question.ts";
import type { Turn } from "../engine/turn.ts";
import { excerpt } from "../evidence/output.ts";
import type { Context } from "../mode/context.ts";
import type { Ran, StepOf } from "../mode/steps.ts";
import { fenced, oneLine, visible } from "../protocol/text.ts";

/** A command that has failed this often in a row goes to the person. */
const MOST_FAILURES = 3;

export function runSteps(name: string, step: StepOf<"run">): Steps {
  const routes = routesOf(step);
  const [stuck, guidance, failures] = [`${name}.stuck`, `${name}.guidance`, `${name} failures`];
  const { passed: onward, failed: back } = routes;
  const asks = !step.mayFail && onward && back;
  const commandOf = (context: Context): string =>
    typeof step.command === "string" ? step.command : step.command(context);
  const running: ObserveStep<Ran> = {
    title: (context) => `Running ${visible(commandOf(context))}`,
    ...step,
    kind: "observe",
    commands: (context) => [commandOf(context)],
    async observe({ context }, bench) {
      const { command, exitCode, timedOut, outputFile } = await bench.run(commandOf(context));
      return { command, passed: exitCode === 0, exitCode, timedOut, output: excerpt(readFileSync(outputFile, "utf8")) };
    },
    accept(turn, ran) {
      const { command, passed } = ran;
      turn.log("verifier_run", `Ran ${oneLine(command, 200)}.`, passed ? "passed" : "failed");
      const count = passed ? 0 : Number(turn.state.memory[failures] ?? 0) + 1;
      if (passed) recordPass(turn, name, step);
      if (!step.mayFail) {
        admitFailure(turn, name, ran);
        apply(turn, { proofs: [{ kind: "commands", name, commands: [command] }] });
        turn.announce(`${visible(command)} ${passed ? "passed" : ending(ran)}.`);
        if (!passed) turn.note(`\`${command}\` ${ending(ran)}`, fenced(ran.output));
      }
      const route = leave(turn, step, step.after?.(ran, turn.context), passed ? "passed" : "failed");
      if (!asks) return route;
      turn.emit({ type: "remembered", key: failures, value: count % MOST_FAILURES });
      return route === "failed" && count >= MOST_FAILURES ? "stuck" : route;
    },
    routes: asks ? { ...routes, stuck } : routes,
  };
  if (!asks) return { [name]: running };

  const question = { gateId: capitals(name), blocked: "A command keeps failing, and a person must decide." };
  return {
    [name]: running,
    [stuck]: {
      ...question,
      kind: "ask",
      question({ context, world }) {
        const { command, output }: Ran = context.steps[name];
        const lines = output.trimEnd().split("\n").slice(-20);
        const data = {
          command: visible(command),
          times: MOST_FAILURES,
          lines: lines.map((line) => oneLine(line, 300)),
        };
        return world.render("engine/command-failing", data);
      },
      options: ["retry", "override", "abort"],
      accept: (_turn, choice) => choice,
      routes: { retry: guidance, override: onward, abort: ABORT },
    },
    [guidance]: guidanceStep(question, "Guidance from the user", back),
  };
}

/** Where a step runs another command each time, a pass lifts only that command's failure. */
function admitFailure(turn: Turn, name: string, { command, passed }: Ran): void {
  const [failure, earlier] = [`${oneLine(command, 80)} failed`, turn.state.caveats[name]];
  if (earlier?.endsWith(" failed")) setCaveat(turn, `${name} ${earlier}`, earlier);
  setCaveat(turn, `${name} ${failure}`, null);
  setCaveat(turn, name, passed ? null : failure);
}

function ending({ exitCode, timedOut }: Ran): string {
  return timedOut ? "ran out of time" : exitCode === null ? "was ended" : `failed with exit code ${exitCode}`;
}
