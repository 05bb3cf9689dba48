// The ways back into the graph: `redo` of a phase, and `bug` on a finished session.
import { nextLedger } from "cs-scientist/evidence";
import { type Changes, type Ref, refused } from "cs-scientist/mode";
import { carryUncommitted } from "./commit.ts";
import { keepLedger, workOf } from "./project.ts";
import { forgetPanel } from "./reviews.ts";
import { type DevContext, isBrief, NEW_WORK, type State, tasksOf, verifiedOf } from "./state.ts";

type Entry = "begin" | "design" | "plan" | "plan.change" | "task" | "verify" | "revise" | "document";

/** That step decides both of the gates. */
const PLAN_AGAIN: Changes<State, "begin"> = [{ reopen: ["brief.review"] }, "begin"];

export function reopen(bug: Ref, context: DevContext): Changes<State, "begin"> {
  return [
    carryUncommitted(context),
    {
      state: { ...NEW_WORK, bug, bugs: context.state.bugs + 1 },
      caveats: { branch: null, commit: null, leftOut: null },
    },
    keepLedger(nextLedger(workOf(context), verifiedOf(context).tree)),
    PLAN_AGAIN,
  ];
}

export function redo(phase: string, context: DevContext): Changes<State, Entry> {
  return [{ state: { reviewed: null } }, entryOf(phase, context)];
}

function entryOf(phase: string, context: DevContext): Changes<State, Entry> {
  const { plan, baseline, task, verified, diff } = context.state;
  const again = (step: Entry): Changes<State, Entry> => (isBrief(context) ? PLAN_AGAIN : step);
  if (phase === "SCOPE") return [forgetPanel("plan"), forgetPanel("design"), PLAN_AGAIN];
  if (phase === "DESIGN") return [forgetPanel("plan"), forgetPanel("design"), again("design")];
  if (phase === "PLAN") return [forgetPanel("plan"), isBrief(context) ? "plan.change" : "plan"];
  if (phase === "IMPLEMENT" && plan && baseline) return [{ state: { task: 0, verified: null } }, "task"];
  const built = plan && task >= tasksOf(context).length;
  if (phase === "VERIFY" && built) return [{ state: { verified: null } }, "verify"];
  if (phase === "ITERATE" && built && diff) return "revise";
  if (phase === "DOCUMENT" && verified) return "document";
  throw refused(`${phase} cannot be redone before the work that it needs is done. Redo an earlier phase.`);
}
