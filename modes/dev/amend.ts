// A worker's edit of a frozen test. The critic judges the edit itself, and only the files as it saw them are frozen anew.
import { type Checked, diffOf, type Freeze } from "cs-scientist/evidence";
import { type Changes, type Critic, fenced, kept, objections, plural } from "cs-scientist/mode";
import { scopeText } from "./documents.ts";
import { changedFrozenFiles, freezeOf, freezeSoFar, refusal } from "./project.ts";
import { type Failed, failedTry } from "./record.ts";
import { type DevContext, distinct, type State, scopeOf } from "./state.ts";
import { watched } from "./watched.ts";

/** Its problems say what must be undone if the critic refuses. */
interface Amendment extends Freeze, Checked {
  diff: string;
}

const CRITERIA = [
  "The earlier test was wrong: it contradicted the scope or the user's words, or no correct code could pass it. Being hard to pass is not being wrong.",
  "The amended test checks its requirement at least as strictly, and nothing else is weakened, skipped or deselected.",
];

export const amend = watched<"edited" | Failed, Amendment>({
  title: "Looking at a change to a frozen test",
  quiet: true,
  commands: (context) => distinct(scopeOf(context).formatter),
  formats: true,
  async check(context, bench, tree) {
    const earlier = freezeOf(context);
    const checked = await refusal(bench, await changedFrozenFiles(context, bench, tree));
    return {
      ...checked,
      ...(await freezeSoFar(context, bench, tree, earlier.testFiles)),
      diff: await diffOf(bench, earlier.tree, tree, checked.breached ?? []),
    };
  },
  after(facts, context) {
    const earlier = context.objections("amend.review").against(facts.diff);
    if (earlier.length > 0) return refuse(context, ["A critic has refused this very edit.", ...earlier]);
    if (facts.problems.length > 0) return "edited";
    const problems = ["No frozen test has changed. Make the edit, then ask to amend."];
    return failedTry(context, { runs: [], problems });
  },
});

/** It decides no gate: after a refusal the work goes on, against the earlier freeze. */
export const amendReview: Critic<State, "allowed" | Failed> = {
  title: "A critic is reviewing a change to a frozen test",
  id: "CRITIQUE_LIBRE",
  criteria: CRITERIA,
  artifacts: ({ result }) => [result("amend")],
  show: amendmentText,
  // Another reason does not make it another edit.
  version: (context) => amendmentOf(context).diff,
  after(verdict, context) {
    if (verdict.verdict !== "PASS") {
      const reasons = ["A critic refused the amendment.", ...objections(verdict)];
      return [refuse(context, reasons), verdict.verdict === "HUMAN_REQUIRED" && "stuck"];
    }
    const { amendmentReason, amendments } = context.state;
    return [
      { state: { frozen: context.result("amend") }, append: { amendments: kept(amendmentReason) } },
      { caveats: { amended: `${plural(amendments.length + 1, "test amendment")} never seen red` } },
      "allowed",
    ];
  },
};

function amendmentOf({ steps }: DevContext): Amendment {
  return steps.amend;
}

function amendmentText(context: DevContext): string {
  return context.render("documents/amendment.md", {
    scope: scopeText(context),
    reason: fenced(context.read(context.state.amendmentReason)),
    diff: fenced(amendmentOf(context).diff),
  });
}

function refuse(context: DevContext, reasons: string[]): Changes<State, Failed> {
  return failedTry(
    context,
    { runs: [], problems: [...reasons, ...amendmentOf(context).problems] },
    "amendment refused",
  );
}
