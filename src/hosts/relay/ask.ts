import type { Place } from "../../store/project.ts";
import { bind, readBinding, unbind } from "./binding.ts";
import { briefing } from "./briefing.ts";
import { driverOf, holdsSession, openSession, runtime } from "./session.ts";
import { boundPlace, refuseSecondSession } from "./take-session.ts";
import type { Decision, Host } from "./vocabulary.ts";

/** A conversation that does not drive the session is bound to it as a guest, until the answer has been shown. */
export async function askAboutSession(host: Host, place: Place, text: string): Promise<Decision> {
  const binding = boundPlace(host)?.id === place.id ? readBinding(host) : null;
  if (!binding) refuseSecondSession(host);
  await (await runtime()).ask(place, text, driverOf(host));
  if (!binding) unbind(host);
  if (binding?.stage === "session" && holdsSession(openSession(host, binding))) {
    bind(host, { ...binding, asking: "driver", nudges: undefined });
  } else {
    bind(host, { stage: "session", place, asking: "guest" });
  }
  return briefing(place);
}
