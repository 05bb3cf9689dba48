// The ways back to the plan: the person's answer, or a worker who finds that the person's later words contradict it.
import { type Agent, type Choose, optionalText, z } from "cs-scientist/mode";
import type { State } from "./state.ts";

type Replanned = { status?: string; reason?: string | null | undefined; changed: string[] };

/** Work that has not passed the scope's or the design's gate starts there again. */
export const replan: Choose<State, "begin" | "change"> = {
  route: ({ state, session }) => (state.plan && !["SCOPE", "DESIGN"].includes(session.phase) ? "change" : "begin"),
};

/**
 * Adds the status `replan` to a worker, and the route `done` if it has none. It is open only once the user has spoken,
 * since a new plan freezes the tests anew.
 */
export function mayReplan<Result extends Replanned, Route extends string = never>(
  step: Agent<State, Result, Route>,
): Agent<State, Result, Route | "done" | "replan"> {
  const schema = step.result as unknown as z.ZodObject<{ status?: z.ZodEnum }>;
  const own = schema.shape.status?.options.map(String) ?? ["done"];
  const status = z.enum([...own, "replan"]).default("done");
  return {
    ...step,
    data: (context) => ({
      ...step.data?.(context),
      replan: context.session.remarks.length > context.state.heard && context.render("prompts/replan-guide.md"),
    }),
    result: schema.extend({ status, reason: optionalText() }) as unknown as z.ZodType<Result>,
    check(result, context, call) {
      if (result.status !== "replan") return step.check?.(result, context, call) ?? [];
      if (call.heard <= context.state.heard)
        return ['status: the user has asked for no change of plan. If it cannot be carried out, return "blocked".'];
      return result.reason ? [] : ["reason: say what in the plan the user's words contradict."];
    },
    after(result, context, call) {
      if (result.status !== "replan") return ["done", step.after?.(result, context, call)];
      return [
        step.after?.({ ...result, status: "done" }, context, call),
        { note: { title: "Why the plan must change", text: result.reason ?? "" } },
        { say: "What you said changes the plan, so that is brought up to date first." },
        "replan",
      ];
    },
  };
}
