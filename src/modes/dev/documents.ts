import { kept } from "../../engine/memory.ts";
import { excerpt } from "../../evidence/command.ts";
import { fenced } from "../../protocol/text.ts";
import { type DevScene, designOf, scopeOf, tasksOf } from "./memory.ts";
import { filesOf } from "./plan-checks.ts";
import type { Task } from "./results.ts";

const MOST_INLINE = 4000;

/** The request as a worker gets it: a long one by its path. */
export function requestText(scene: DevScene): string {
  const ref = scene.memory.bug ?? kept(scene, "request");
  const text = scene.read(ref);
  return scene.world.render("dev/request", {
    text: text.length > MOST_INLINE ? null : fenced(text),
    path: scene.pathOf(ref),
    earlier: scene.memory.bug && scene.pathOf(kept(scene, "request")),
  });
}

/** The request as a critic, who can open no file, gets it. */
export function requestShown(scene: DevScene): string {
  const text = excerpt(scene.read(scene.memory.bug ?? kept(scene, "request")));
  return scene.world.render("dev/request", { text: fenced(text) });
}

export function scopeText(scene: DevScene): string {
  return scene.world.render("dev/scope-text", scopeOf(scene));
}

export function designText(scene: DevScene): string {
  return scene.world.render("dev/design-text", designOf(scene));
}

export function taskText(scene: DevScene, task: Task): string {
  // A worker may copy these commands, so they reach it character for character.
  const spans = taskSpans(task, (text) => `\`${text}\``);
  return scene.world.render("dev/task-text", { ...task, ...spans, code: fenced(task.code) });
}

/** A task's paths and commands, each set as code. */
export function taskSpans(
  task: Task,
  span: (text: string) => string,
  commandSpan: typeof span = span,
): Pick<Task, "files" | "setup" | "command" | "tests"> {
  return {
    files: filesOf(task).map(span),
    setup: task.setup.map(commandSpan),
    command: task.command && commandSpan(task.command),
    tests: task.tests.map((test) => ({ ...test, file: span(test.file) })),
  };
}

export function planText(scene: DevScene): string {
  const tasks = tasksOf(scene).map((task) => taskText(scene, task));
  return scene.world.render("dev/plan-text", { scope: scopeText(scene), design: designText(scene), tasks });
}
