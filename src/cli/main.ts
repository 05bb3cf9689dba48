import { Command, CommanderError, InvalidArgumentError, Option } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { EXIT } from "../protocol/fault.ts";
import { COMMANDS, type Definition } from "./commands.ts";
import type { Flag } from "./flags.ts";
import { print, reportError } from "./output.ts";

export async function main(argv: string[]): Promise<void> {
  const json = argv.includes("--json");
  try {
    await program().parseAsync(argv, { from: "user" });
  } catch (error) {
    process.exitCode = error instanceof CommanderError ? reportUsage(error, json) : reportError(error, json);
  }
}

/** Commander has printed the help, the version or the mistake. */
function reportUsage({ exitCode, message }: CommanderError, json: boolean): number {
  if (exitCode === 0) return EXIT.done;
  if (json) print({ json }, { error: message }, "");
  return EXIT.badInput;
}

function program(): Command {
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
  for (const definition of COMMANDS) declare(root, definition);
  // A host's adapter starts this one.
  root
    .command("conversation-loop <request>", { hidden: true })
    .action(async (request: string) => (await import("../hosts/conversation/loop.ts")).runLoop(JSON.parse(request)));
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
