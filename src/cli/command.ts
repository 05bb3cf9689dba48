import { Command, Option } from "commander";

// biome-ignore lint/suspicious/noConfusingVoidType: a command that fails only by throwing returns nothing
export type ExitCode = number | void;

/** Gets the arguments and then the options. */
type Handler = (...args: never[]) => ExitCode | Promise<ExitCode>;

/** `usage` is the name and then the arguments, as the help shows them. */
export function command(usage: string, about: string, flags: Option[], load: () => Promise<Handler>): Command {
  const [name, ...operands] = usage.split(" ");
  const declared = new Command(name).description(about);
  for (const operand of operands) declared.argument(operand);
  for (const flag of flags) declared.addOption(flag);
  return declared.action(async (...args) => {
    process.exitCode = (await (await load())(...(args as never[]))) ?? 0;
  });
}

export function flag(spelling: string, about: string): Option {
  return new Option(spelling, about);
}

export const JSON_FLAG = flag("--json", "print JSON");

export const SESSION_FLAGS = [JSON_FLAG, flag("--session <id>", "the session, or the start of its id")];
