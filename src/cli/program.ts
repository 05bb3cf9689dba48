import { Command, CommanderError, InvalidArgumentError, Option } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { EXIT } from "../protocol/fault.ts";
import type { Definition } from "./commands.ts";
import type { Flag } from "./flags.ts";
import { print } from "./output.ts";

/** Reads any command line, and gives the help and the errors of usage. */
export async function runProgram(definitions: Definition[], argv: string[]): Promise<void> {
  try {
    await program(definitions).parseAsync(argv, { from: "user" });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode !== 0 && argv.includes("--json")) print({ json: true }, { error: error.message }, "");
    process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.badInput;
  }
}

function program(definitions: Definition[]): Command {
  const root = new Command("cs-scientist")
    .description("Runs long agent work step by step, checks each result and keeps the record.")
    .version(manifest.version)
    .exitOverride()
    .showHelpAfterError("Run it with --help to see how it is used.")
    .allowExcessArguments();
  root.action(async () => {
    if (root.args[0] === "help") root.help();
    if (root.args.length > 0) root.error(`error: unknown command '${root.args[0]}'`);
    process.exitCode = await (await import("./interactive.ts")).interactiveCommand();
  });
  for (const definition of definitions) declare(root, definition);
  return root;
}

function declare(root: Command, { usage, about, flags, run }: Definition): void {
  const command = root.command(usage).description(about).allowExcessArguments(false);
  for (const flag of flags()) command.addOption(optionOf(flag));
  command.action(async (...args) => {
    process.exitCode = await run(...(args as never[]));
  });
}

function optionOf({ spelling, about, hidden = false, choices, conflicts, repeats, positive }: Flag): Option {
  const option = new Option(spelling, about).hideHelp(hidden);
  if (choices) option.choices(choices);
  if (conflicts) option.conflicts(conflicts);
  if (repeats) option.argParser((value, earlier: string[] = []) => [...earlier, value]);
  if (positive) {
    option.argParser((text) => {
      if (positive.fits(Number(text)) && Number(text) > 0) return Number(text);
      throw new InvalidArgumentError(`Expected ${positive.expected}.`);
    });
  }
  return option;
}
