import type Handlebars from "handlebars";
import runtime from "handlebars/runtime.js";
import { roles, templates } from "#templates";

const loaded = new Map<string, HandlebarsTemplateDelegate>();

export function render(name: string, data: object): string {
  const template = loaded.get(name) ?? load(name);
  loaded.set(name, template);
  return template(data);
}

function load(name: string): HandlebarsTemplateDelegate {
  const specification = templates[name];
  if (!specification) throw new Error(`There is no template ${name}.`);
  // The runtime-only entry point ships no types of its own.
  return (runtime as unknown as typeof Handlebars).template(specification());
}

export function rolePrompt(role: string): string {
  const prompt = roles[role];
  if (!prompt) throw new Error(`There is no prompt for the role ${role}.`);
  return prompt;
}
