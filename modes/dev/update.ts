// The runner rewrites the snapshots of other tests, once the task's own pass as they were frozen. No worker does.
import { type Checked, changesBetween, type Freeze, type GreenRuns } from "cs-scientist/evidence";
import { plural } from "cs-scientist/mode";
import { freezeOf, freezeSoFar, refusal, weakenedSettings } from "./project.ts";
import { logRuns } from "./record.ts";
import { type DevContext, distinct, scopeOf, taskCommand, taskLabel, taskOf } from "./state.ts";
import { watched } from "./watched.ts";

export const update = watched<"updated", Checked & Freeze>({
  title: "Updating the snapshots",
  quiet: true,
  commands: (context) => distinct(taskOf(context).update, scopeOf(context).formatter),
  formats: true,
  options: (context) => ({ setUp: distinct(taskOf(context).update) }),
  check: async (context, bench, tree) => ({
    ...(await refusal(bench, await weakenedSettings(context, bench, tree))),
    ...(await freezeSoFar(context, bench, tree, freezeOf(context).testFiles)),
  }),
  // Whatever went wrong here is found again by the green that follows.
  after(facts, context, file) {
    const logged = logRuns(context, `the snapshots of ${taskLabel(context)}`, facts);
    if (facts.breached?.length) return [logged, "updated"];
    const [was, is] = [freezeOf(context), facts].map(({ frozen }) => ({ ...frozen.tests, ...frozen.mixed }));
    const files = changesBetween(was ?? {}, is ?? {}).map(({ path }) => path);
    return [
      logged,
      { state: { frozen: file, updated: distinct(...context.state.updated, ...files) } },
      { say: `Updated the snapshots in ${plural(files.length, "file")}.` },
      "updated",
    ];
  },
});

/** The task has such a command, and it has not just run. */
export function mayUpdate(context: DevContext): boolean {
  return Boolean(taskOf(context).update) && context.state.look?.path !== context.session.results.update?.path;
}

/** Only other tests fail, or a narrower command left them out. */
export function callsForUpdate(context: DevContext, { problems, newFailures = [] }: GreenRuns): boolean {
  if (problems.length === 0) return taskCommand(context) !== scopeOf(context).verifier.test;
  return problems.length === 1 && newFailures.length > 0;
}
