import { bind } from "../binding.ts";
import { refuseRelay } from "../next-step.ts";
import { fitsQuestionTool, openQuestion, questionOf } from "../question.ts";
import type { Session } from "../session.ts";
import { type Decision, deny } from "../vocabulary.ts";

export function askTheRuntimesQuestion({ host, binding, place, state }: Session): Decision {
  const action = openQuestion(state);
  if (!action) return refuseRelay("No question is open, and the relay asks none of its own.");
  const question = questionOf(place, action);
  if (!fitsQuestionTool(question)) {
    return deny("This question takes a typed answer. End your turn: the runtime puts it to the person.");
  }
  bind(host, { ...binding, shown: action.id });
  return { kind: "ask", question };
}
