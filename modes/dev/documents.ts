// The request, scope, design and plan as agents and the person read them.
import { excerpt, type Scope, taskText } from "cs-scientist/evidence";
import { fenced } from "cs-scientist/mode";
import { type DevContext, designOf, scopeOf, tasksOf } from "./state.ts";

const MOST_INLINE = 4000;
const LEVELS = ["Formal checks", "Automated tests", "A reproducible measurement", "A person, with written criteria"];

/** The request as a worker gets it: a long one by its path. */
export function requestText({ state, request, read, pathOf, render }: DevContext): string {
  const text = read(state.bug ?? request);
  return render("documents/request.md", {
    text: text.length > MOST_INLINE ? null : fenced(text),
    path: pathOf(state.bug ?? request),
    earlier: state.bug && pathOf(request),
  });
}

/** The request as a critic, who can open no file, gets it. */
export function requestShown({ state, request, read, render }: DevContext): string {
  return render("documents/request.md", { text: fenced(excerpt(read(state.bug ?? request))) });
}

export function scopeText(context: DevContext): string {
  return context.render("documents/scope.md", scopeOf(context));
}

export function verifierName({ verifier: { level } }: Scope): string {
  return `${LEVELS[level - 1]} (level ${level})`;
}

export function designText(context: DevContext): string {
  return context.render("documents/design.md", designOf(context));
}

export function planText(context: DevContext): string {
  const tasks = tasksOf(context).map((task) => taskText(task));
  return context.render("documents/plan.md", { scope: scopeText(context), design: designText(context), tasks });
}
