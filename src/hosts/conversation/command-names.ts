import { catalog } from "#catalog";

/** The slash commands that the runtime answers itself, each with its description. */
export const RUNTIME_COMMANDS = {
  "cs-scientist": "Start, pause or resume a cs-scientist session",
  "session-status": "Show where a cs-scientist session stands",
  "kb-validate": "Check a knowledge base for untagged, unsourced or circular claims",
  "negative-results": "List what was refuted, failed, discarded or lost in a session",
};

export type CommandName = keyof typeof RUNTIME_COMMANDS;

export function isRuntimeCommand(name: string | null | undefined): name is CommandName {
  return Object.hasOwn(RUNTIME_COMMANDS, name ?? "");
}

/** The skills that are prompts for the conversation's own model, which runs the command line for them. */
export const PROMPT_SKILLS = [
  ...catalog.flatMap(({ name, menu, aliases }) => (menu ? aliases : [name, ...aliases])),
  "workflow-authoring",
].sort();

export function isPromptSkill(name: string | null | undefined): name is string {
  return PROMPT_SKILLS.includes(name ?? "");
}
