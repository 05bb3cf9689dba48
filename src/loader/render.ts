import type Handlebars from "handlebars";
import runtime from "handlebars/runtime.js";
import { roles, templates } from "#templates";

/** Fills in one of the shared templates. */
export const render = renderCompiled(templates);

export function renderCompiled(specifications: Record<string, () => object>): (name: string, data: object) => string {
  const loaded = new Map<string, HandlebarsTemplateDelegate>();
  return (name, data) => {
    const specification = specifications[name];
    if (!specification) throw new Error(`There is no template ${name}.`);
    // The runtime-only entry point ships no types of its own.
    const template = loaded.get(name) ?? (runtime as unknown as typeof Handlebars).template(specification());
    loaded.set(name, template);
    return template(data);
  };
}

export function rolePrompt(role: string): string {
  const prompt = roles[role];
  if (!prompt) throw new Error(`There is no prompt for the role ${role}.`);
  return prompt;
}
