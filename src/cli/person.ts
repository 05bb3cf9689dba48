import type { AskPerson } from "../hosts/headless/cycle.ts";
import { printable } from "./printable.ts";
import { wrap } from "./wrap.ts";

/** A habitual Enter must not write a file or run a command, so "no" comes first. */
export const CONSENT = ["no", "yes"].map((value) => ({ name: value, value }));

export function onTerminal(): boolean {
  return Boolean(process.stdin.isTTY && process.stderr.isTTY);
}

/** Null when the person presses Ctrl-C or `signal` fires. */
export function choose(
  message: string,
  choices: { name: string; value: string }[],
  signal?: AbortSignal,
): Promise<string | null> {
  return prompt({ type: "select", message, choices }, signal);
}

/** Null when the person presses Ctrl-C or `signal` fires. */
export function askText(message: string, signal?: AbortSignal): Promise<string | null> {
  const validate = (text: string) => text.trim() !== "" || "Type something, or press Ctrl-C to stop.";
  return prompt({ type: "input", message, validate }, signal);
}

/** Puts the runtime's questions to whoever is at the terminal. With no terminal, there is no answer. */
export function askAtTerminal(onInterrupt: () => void): AskPerson {
  return async ({ action, text, signal }) => {
    if (!onTerminal()) return null;
    const shown = printable(text).trim();
    // A choice may be about a command, whose line breaks are part of it.
    process.stderr.write(`\n${action.options ? shown : wrap(shown, process.stderr.columns || 80)}\n\n`);
    const choices = action.options?.map((value) => ({ name: printable(value), value }));
    const reply = choices
      ? await choose("Your choice:", choices, signal)
      : await (await import("./read-lines.ts")).readLines(process.stdin, process.stderr, signal);
    // A prompt takes Ctrl-C as a key, so no SIGINT comes.
    if (reply === null && !signal.aborted) onInterrupt();
    return reply;
  };
}

async function prompt(question: object, signal?: AbortSignal): Promise<string | null> {
  const { default: inquirer } = await import("inquirer");
  const ask = inquirer.createPromptModule({ output: process.stderr, signal });
  try {
    return (await ask([{ ...question, name: "reply" } as never])).reply as string;
  } catch (error) {
    if (["ExitPromptError", "AbortPromptError"].includes((error as Error).name)) return null;
    throw error;
  }
}
