import { readFileSync } from "node:fs";
import { join } from "node:path";
import { render } from "../loader/render.ts";
import { refused } from "../protocol/fault.ts";
import { liveDriver } from "../runtime/authority.ts";
import { ironRule, type Next, next } from "../runtime/next.ts";
import { peek } from "../store/load.ts";
import type { Place } from "../store/project.ts";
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
  const due = await next(place);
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
