import { Command, type Option } from "commander";

/** Gets the arguments and then the options, and returns the exit code. */
type Handler = (...args: never[]) => number | Promise<number>;

/** `usage` is the name and then the arguments, as the help shows them. */
export function command(usage: string, about: string, flags: Option[], load: () => Promise<Handler>): Command {
  const [name, ...operands] = usage.split(" ");
  const declared = new Command(name).description(about);
  for (const operand of operands) declared.argument(operand);
  for (const flag of flags) declared.addOption(flag);
  return declared.action(async (...args) => {
    process.exitCode = await (await load())(...(args as never[]));
  });
}
