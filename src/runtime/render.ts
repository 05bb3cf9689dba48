import { roles, templates } from "#templates";
import Handlebars from "handlebars/runtime.js";

export function render(name: string, data: object): string {
  const specification = templates[name];
  if (!specification) throw new Error(`There is no template ${name}.`);
  return Handlebars.template(specification())(data);
}

export function rolePrompt(role: string): string {
  const prompt = roles[role];
  if (!prompt) throw new Error(`There is no prompt for the role ${role}.`);
  return prompt;
}
