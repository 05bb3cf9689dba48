// What the agents that edit the project share.
import { taskText, withClaim } from "cs-scientist/evidence";
import { type Agent, type Changes, firstFew, keep } from "cs-scientist/mode";
import { designText, scopeText } from "./documents.ts";
import { keepLedger, ledgerOf, testsSoFar } from "./project.ts";
import { Coded, Written } from "./results.ts";
import {
  type DevContext,
  distinct,
  planPath,
  ROLE,
  type State,
  scopeCommands,
  taskCommand,
  taskLabel,
  taskOf,
} from "./state.ts";

const MOST_FILES_NAMED = 20;

export const editing: Omit<Agent<State, Written>, "prompt"> = {
  role: ROLE,
  tools: "edit",
  commands: approvedCommands,
  result: Written,
  opened: () => claim([]),
  after: ({ changed }) => claim(changed),
};

/** Writes code against frozen tests. Its result only says what the runtime should look at next. */
export const coding: Omit<Agent<State, Coded, Coded["status"]>, "prompt"> = {
  ...editing,
  data: (context) => ({
    ...(context.state.awaiting === "verify" ? changeData(context) : taskData(context)),
    frozen: context.render("prompts/frozen-guide.md"),
  }),
  result: Coded,
  thread: ({ state }) => `code-${state.starts}`,
  check: ({ status, reason }) =>
    status === "amend_test" && !reason ? ["reason: say why the frozen test was wrong."] : [],
  after({ status, reason, changed }, context) {
    if (status === "done") return [claim(changed), status];
    // To ask for an amendment is to say that it edited the task's tests.
    const amended = testsSoFar(context).map(({ file }) => file);
    const amendmentReason = keep("amendment.md", reason ?? "");
    return [claim([...changed, ...amended]), { state: { amendmentReason } }, status];
  },
};

export function changeData(context: DevContext): object {
  const theirs = ledgerOf(context).userEdits.map(({ path }) => path);
  const guide = { commands: approvedCommands(context), theirs: firstFew(theirs, MOST_FILES_NAMED) };
  return {
    scope: scopeText(context),
    plan: planPath(context),
    commands: context.render("prompts/command-guide.md", guide),
  };
}

export function taskData(context: DevContext): object {
  const task = taskText(taskOf(context));
  return { ...changeData(context), label: taskLabel(context), design: designText(context), task };
}

/** Notes that a worker has been at work, and which files it says that it changed. */
export function claim(changed: string[]): Changes<State> {
  return (now) => keepLedger(withClaim(ledgerOf(now), changed));
}

function approvedCommands(context: DevContext): string[] {
  const narrower = context.state.awaiting === "verify" ? null : taskCommand(context);
  return distinct(narrower, ...scopeCommands(context)).filter(context.isApproved);
}
