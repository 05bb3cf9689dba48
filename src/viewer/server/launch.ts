import { apply } from "../../engine/apply.ts";
import { transact } from "../../runtime/transact.ts";
import { peek } from "../../store/load.ts";
import type { Place } from "../../store/project.ts";
import { detach } from "./detach.ts";

/** Starts the viewer for a new session whose mode opens one, unless that is turned off. Returns lines for the person; never throws. */
export async function launchViewer(place: Place): Promise<string[]> {
  try {
    const { graph, settings } = peek(place);
    if (!graph?.opensViewer || process.env.CS_SCIENTIST_NO_VIEW || settings.view === false) return [];
    const url = await detach(place).catch(() => null);
    // People commit the run's record, so it gets the address without its token.
    const outcome = url
      ? ({ url: new URL(url).origin, status: "ok" } as const)
      : ({ url: "", status: "failed" } as const);
    await transact(place, (turn) => apply(turn, turn.mode.definition.viewerOpened?.(outcome, turn.context)));
    if (url) return [`Watch it at ${url}`];
  } catch {
    // Whatever is wrong with the session itself, the run's next step reports it.
  }
  return ["The viewer did not start; the run goes on. To see why, run: cs-scientist view"];
}
