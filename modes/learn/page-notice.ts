// Each page says that a model wrote it. Research knows it by that, wherever it is moved and whatever it is called.
import type { Changes } from "cs-scientist/mode";
import { deliverables, type LearnContext, type State, type Task } from "./pack.ts";

const NOTICE = "*A model wrote this page of a cs-scientist study pack.*";
/** A repair may pad or rewrap it with the rest of the page. */
const IN_ANY_LAYOUT = new RegExp(NOTICE.replace(/[*.]/g, "\\$&").replaceAll(" ", String.raw`[\s\p{Cf}]+`), "gu");

/** Call it before the evaluator reads the pages, so that it scores the bytes that the user gets. */
export function addNotices(ctx: LearnContext, task: Task): Changes<State> {
  return deliverables(ctx, task).map((path) => {
    const page = ctx.read(ctx.accepted(path));
    return !page.trimEnd().endsWith(NOTICE) && { publish: { [path]: `${withoutNotice(page)}\n\n${NOTICE}\n` } };
  });
}

export function withoutNotice(page: string): string {
  return page.replace(IN_ANY_LAYOUT, "").trimEnd();
}
