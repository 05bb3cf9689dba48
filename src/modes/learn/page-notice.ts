// Each page says that a model wrote it. Research knows it by that, wherever it is moved and whatever it is called.
import { deliverables, type LearnTurn, type Task } from "./pack.ts";

const NOTICE = "*A model wrote this page of a cs-scientist study pack.*";
/** A repair may pad or rewrap it with the rest of the page. */
const IN_ANY_LAYOUT = new RegExp(NOTICE.replace(/[*.]/g, "\\$&").replaceAll(" ", String.raw`[\s\p{Cf}]+`), "gu");

/** Call it before the evaluator reads the pages, so that it scores the bytes that the user gets. */
export function addNotices(turn: LearnTurn, task: Task, action: string): void {
  for (const path of deliverables(turn, task)) {
    const page = turn.read(turn.accepted(path));
    if (!page.trimEnd().endsWith(NOTICE)) turn.publish(path, `${withoutNotice(page)}\n\n${NOTICE}\n`, action);
  }
}

export function withoutNotice(page: string): string {
  return page.replace(IN_ANY_LAYOUT, "").trimEnd();
}
