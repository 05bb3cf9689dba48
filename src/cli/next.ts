import { readFileSync } from "node:fs";
import { join } from "node:path";
import { render } from "../loader/render.ts";
import { refused } from "../protocol/fault.ts";
import { liveDriver } from "../runtime/authority.ts";
import { ironRule, type Next, next } from "../runtime/next.ts";
import { peek } from "../store/load.ts";
import { findRoot, type Place } from "../store/project.ts";
import { worktreeOf } from "../store/worktrees.ts";
import { placeOf, type SessionOptions } from "./options.ts";
import { notify, print } from "./output.ts";

export async function nextCommand(options: SessionOptions): Promise<void> {
  const place = placeOf(options);
  const driver = options.json ? null : liveDriver(peek(place));
  if (driver?.kind === "host") {
    throw refused(
      `A conversation in ${driver.host} drives ${place.id}, and needs no next. To follow it: cs-scientist status`,
    );
  }
  // An agent that was started here would take the prompt's paths for the checkout's, and edit that.
  if (place.root !== findRoot(process.cwd())) {
    const { shellLine } = await import("../evidence/shell.ts");
    throw refused(
      `${place.id} works in a worktree, so turn the cycle and start its agents there: ${shellLine(["cd", place.root])}`,
    );
  }
  const due = await next(place);
  if (due.outcome && worktreeOf(place.root))
    due.notices.push(...(await (await import("../runtime/worktree/ending.ts")).worktreeEnding(place.root)));
  notify(due.notices);
  print(options, due, options.json ? "" : await manualText(place, due));
}

async function manualText(place: Place, { actions, outcome, result }: Next): Promise<string> {
  return render("cli/next", {
    ironRule: await ironRule(place),
    agents: actions.filter((action) => action.action === "invoke_agent"),
    waiting: actions.filter(({ action }) => action === "run_command" || action === "observe"),
    questions: actions
      .filter((action) => action.action === "human_gate")
      .map((action) => ({
        ...action,
        text: readFileSync(join(place.root, action.gate_prompt_file), "utf8").trimEnd(),
      })),
    outcome,
    result,
  });
}
