import { ironRule, next } from "../../runtime/next.ts";
import { render } from "../../runtime/render.ts";
import { peek } from "../../store/load.ts";
import type { Place } from "../../store/project.ts";
import { endingMessage } from "./ending.ts";
import { actionsToSend } from "./next-step.ts";
import { CUE, fitsQuestionTool, openQuestion, questionOf } from "./question.ts";
import { seenBy } from "./session.ts";

/**
 * What `cs-scientist next` prints to a relay: the Iron Rule block, then the calls to make in its host's words.
 * A relay that does not have the session is known by `askId`, one of its asks.
 */
export async function relayNext(place: Place, askId?: string): Promise<string> {
  const { notices } = !askId && peek(place).status === "active" ? await next(place) : { notices: [] };
  const whole = peek(place);
  const driver = askId ? whole.asks.find(({ id }) => id === askId)?.driver : whole.driver;
  if (askId && !driver) return render("relay/asked", { cue: CUE });
  if (!askId && whole.status !== "active") return render("relay/over", { ending: endingMessage(place, whole) });
  const state = seenBy(whole, driver?.token, askId !== undefined);

  const word = (call: string, action: object) => render(`relay/${driver?.host}/${call}`, action).trim();
  const calls = actionsToSend(state).map((action) => word(action.resume === null ? "dispatch" : "resume", action));
  // The person may be asking in order to decide it.
  const question = state.asks.length > 0 ? undefined : openQuestion(state);
  if (calls.length === 0 && question && fitsQuestionTool(questionOf(place, question))) {
    calls.push(word("ask", question));
  }
  return render("relay/next", {
    ironRule: await ironRule(place),
    notices,
    calls,
    together: calls.length > 1,
    cue: CUE,
    asking: question !== undefined,
    working: [...state.actions, ...state.asks].some(
      (action) => action.kind === "invoke_agent" && action.state === "running",
    ),
  });
}
