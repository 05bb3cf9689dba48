import { ironRule, next } from "../../runtime/index.ts";
import { render } from "../../runtime/render.ts";
import { peek } from "../../store/load.ts";
import type { Place } from "../../store/project.ts";
import { ending } from "./ending.ts";
import { actionsToSend } from "./next-step.ts";
import { CUE, fitsQuestionTool, openQuestion, questionOf } from "./question.ts";

/** What `cs-scientist next` prints to a relay: the Iron Rule block, then the calls to make in its host's words. */
export async function relayNext(place: Place): Promise<string> {
  const { notices } = peek(place).status === "active" ? await next(place) : { notices: [] };
  const state = peek(place);
  if (state.status !== "active") return render("relay/over", { ending: ending(place, state) });

  const word = (call: string, action: object) => render(`relay/${state.driver?.host}/${call}`, action).trim();
  const calls = actionsToSend(state).map((action) => word(action.resume === null ? "dispatch" : "resume", action));
  const question = openQuestion(state);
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
    working: state.actions.some((action) => action.kind === "invoke_agent" && action.state === "running"),
  });
}
