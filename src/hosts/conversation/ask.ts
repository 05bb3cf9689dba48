import * as runtime from "../../runtime/index.ts";
import type { Place } from "../../store/project.ts";
import { bind } from "./binding.ts";
import { startLoop } from "./loops.ts";
import { driverOf } from "./session.ts";
import { boundPlace, refuseSecondSession } from "./take-session.ts";
import { type Decision, type Host, show } from "./vocabulary.ts";

/** A conversation that does not drive the session is bound to it as a guest, until the answer has been shown. */
export async function askAboutSession(host: Host, place: Place, text: string): Promise<Decision> {
  const isGuest = boundPlace(host)?.id !== place.id;
  if (isGuest) refuseSecondSession(host);
  const id = await runtime.ask(place, text, driverOf(host));
  if (isGuest) bind(host, { stage: "session", place, guest: true });
  await startLoop(host, place, id);
  return show(`An agent is answering your question ${id} from the record of ${place.id}.`);
}
