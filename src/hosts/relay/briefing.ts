import { roles } from "#templates";
import { RELAY } from "../../protocol/roles.ts";
import { render } from "../../runtime/render.ts";
import type { Place } from "../../store/project.ts";
import { runtime } from "./session.ts";
import { type Decision, inform } from "./vocabulary.ts";

/** All that a relay with no memory needs: at the start, and after a compaction or a restart. */
export async function briefing(place: Place): Promise<Decision> {
  const ironRule = await (await runtime()).ironRule(place);
  return inform(render("relay/briefing", { instructions: roles[RELAY], ironRule }));
}
