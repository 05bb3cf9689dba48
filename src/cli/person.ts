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

/** Null when the person presses Ctrl-C. */
export function askText(message: string, usual?: string): Promise<string | null> {
  const validate = (text: string) => text.trim() !== "" || "Type something, or press Ctrl-C to stop.";
  return prompt({ type: "input", message, validate, default: usual });
}

/** `question` is one of Inquirer's. */
export async function prompt<Reply = string>(question: object, signal?: AbortSignal): Promise<Reply | null> {
  const { default: inquirer } = await import("inquirer");
  const ask = inquirer.createPromptModule({ output: process.stderr, signal });
  try {
    return (await ask([{ ...question, name: "reply" } as never])).reply as Reply;
  } catch (error) {
    if (["ExitPromptError", "AbortPromptError"].includes((error as Error).name)) return null;
    throw error;
  }
}
