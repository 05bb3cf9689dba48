// The change in its author's words. The final critic holds them against the diff, and they open the summary.
import { type Changes, keepJson, list, oneLine, text, z } from "cs-scientist/mode";
import { type DevContext, type State, tasksOf } from "./state.ts";

const LONGEST_TITLE = 72;

export const Description = z.object({ title: text(), built: text(), limitations: list(text()) });
export type Description = z.infer<typeof Description>;

export const DESCRIPTION_IS_TRUE =
  "The author's description says nothing that the diff contradicts. Being short is no failure.";

export function keepDraft(draft: Description | null | undefined): Changes<State> {
  return draft && { state: { draft: keepJson("description", draft) } };
}

/** Where no worker has given one, the plan's titles stand in. */
export function descriptionOf(context: DevContext): Description {
  const { state, json } = context;
  const titles = tasksOf(context).map(({ title }) => oneLine(title));
  const { title, ...rest } = state.description
    ? json(state.description)
    : { title: titles.join("; "), built: titles.join("\n"), limitations: [] };
  return { ...rest, title: oneLine(title.replace(/\.$/, ""), LONGEST_TITLE) };
}

/** New words for a diff that has failed its review earn it no new critic, unless the words were faulted. */
export function takeDraft(context: DevContext, diff: string, criteria: string[]): Changes<State> {
  const { state, steps, read, objections } = context;
  const hasFailed = objections("review").open.length > 0 && state.diff && read(state.diff) === diff;
  const id = `C${criteria.indexOf(DESCRIPTION_IS_TRUE) + 1}`;
  const isFaulted = steps.review?.criteria.some((each: { id: string; met: boolean }) => each.id === id && !each.met);
  return (!hasFailed || isFaulted) && { state: { description: state.draft } };
}
