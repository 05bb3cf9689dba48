// The agents that edit the project.

import { isJudgedByCheck, normalPath, taskText, withClaim } from "cs-scientist/evidence";
import { type Agent, type Changes, firstFew, keep, list, oneLine, optionalText, text, z } from "cs-scientist/mode";
import { Description, keepDraft } from "./description.ts";
import { designText, scopeText } from "./documents.ts";
import { editableNow, keepLedger, ledgerOf, testsSoFar } from "./project.ts";
import {
  type DevContext,
  distinct,
  isWarm,
  planPath,
  ROLE,
  type State,
  scopeCommands,
  scopeOf,
  THREAD,
  taskCommand,
  taskLabel,
  taskOf,
  tasksOf,
} from "./state.ts";

const MOST_FILES_NAMED = 20;

const Written = z.object({ changed: list(text()) });
export const Revised = z.object({ ...Written.shape, summary: Description.nullish() });
const Coded = z.object({ status: z.enum(["done", "amend_test"]), reason: optionalText(), ...Revised.shape });
type Written = z.infer<typeof Written>;
type Revised = z.infer<typeof Revised>;
type Coded = z.infer<typeof Coded>;

const editing: Omit<Agent<State, Written>, "prompt"> = {
  role: ROLE,
  thread: THREAD,
  tools: "edit",
  commands: approvedCommands,
  result: Written,
  opened: () => claim([]),
  after: ({ changed }) => claim(changed),
};

/** Writes code against frozen tests. Its result only says what the runtime should look at next. */
const coding: Omit<Agent<State, Coded, Coded["status"]>, "prompt"> = {
  ...editing,
  data: (context) => ({
    ...(context.state.awaiting === "verify" ? changeData(context) : taskData(context)),
    frozen: frozenGuide(context),
    summary: summaryGuide(context),
  }),
  result: Coded,
  check: ({ status, reason }) =>
    status === "amend_test" && !reason ? ["reason: say why the frozen test was wrong."] : [],
  after({ status, reason, changed, summary }, context) {
    if (status === "done") return [claim(changed), keepDraft(summary), status];
    // To ask for an amendment is to say that it edited the task's tests.
    const amended = testsSoFar(context).map(({ file }) => file);
    const amendmentReason = keep("amendment.md", reason ?? "");
    return [claim([...changed, ...amended]), keepDraft(summary), { state: { amendmentReason } }, status];
  },
};

export const tests: Agent<State, Written> = {
  ...editing,
  title: (context) =>
    context.state.tries.length > 0
      ? `Not red as planned, ${taskLabel(context)}: rewriting the tests`
      : `Writing the tests for ${taskLabel(context)}: ${oneLine(taskOf(context).title, 80)}`,
  prompt: "prompts/tests.md",
  data: taskData,
  check: (_result, context) =>
    distinct(...taskOf(context).tests.map(({ file }) => normalPath(file)))
      .filter((path) => !context.exists(path))
      .map((path) => `${path} is missing. Write its tests there.`),
};

export const code = {
  ...coding,
  title: (context: DevContext) => `Writing the code for ${taskLabel(context)}`,
  prompt: "prompts/code.md",
};

export const iterate = { ...coding, title: "Not green yet: fixing what failed", prompt: "prompts/iterate.md" };

export const revise: Agent<State, Revised> = {
  ...editing,
  title: "Fixing what the review found",
  prompt: "prompts/revise.md",
  data: (context) => ({
    ...changeData(context),
    diff: context.pathOf(context.state.diff),
    summary: summaryGuide(context),
  }),
  result: Revised,
  after: ({ changed, summary }) => [claim(changed), keepDraft(summary), { state: { thawed: true } }],
};

function changeData(context: DevContext): object {
  const theirs = ledgerOf(context).userEdits.map(({ path }) => path);
  const guide = { commands: approvedCommands(context), theirs: firstFew(theirs, MOST_FILES_NAMED) };
  const commands = context.render("prompts/command-guide.md", guide);
  const [plan, scope] = [planPath(context), isWarm(context) ? "" : scopeText(context)];
  const background = context.render("prompts/background.md", { plan, scope, design: designText(context) });
  return { commands, background, runs: guide.commands.length > 0 };
}

/** The worker who has just been at this task is not sent it again. */
function taskData(context: DevContext): object {
  const { step } = context.session;
  const { tests, remove_tests } = taskOf(context);
  const isFirstStep = step === (tests.length + remove_tests.length > 0 ? "tests" : "code");
  return {
    ...changeData(context),
    label: taskLabel(context),
    update: taskOf(context).update ?? null,
    byCheck: isJudgedByCheck(taskOf(context), scopeOf(context)),
    later: context.state.task < tasksOf(context).length - 1,
    task: isFirstStep || !isWarm(context) ? taskText(taskOf(context)) : "",
  };
}

function frozenGuide(context: DevContext): string {
  const update = context.state.awaiting === "verify" ? null : (taskOf(context).update ?? null);
  return context.render("prompts/frozen-guide.md", { editable: editableNow(context).length > 0, update });
}

/** The last task's worker describes the change, and later ones keep that true. */
function summaryGuide(context: DevContext): string {
  const { draft, task } = context.state;
  if (task < tasksOf(context).length - 1) return "";
  return context.render("prompts/summary-guide.md", { given: draft, earlier: draft && context.pathOf(draft) });
}

/** Notes that a worker has been at work, and which files it says that it changed. */
function claim(changed: string[]): Changes<State> {
  return (now) => keepLedger(withClaim(ledgerOf(now), changed));
}

function approvedCommands(context: DevContext): string[] {
  const narrower = context.state.awaiting === "verify" ? null : taskCommand(context);
  return distinct(narrower, ...scopeCommands(context)).filter(context.isApproved);
}
