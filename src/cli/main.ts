import { Command, CommanderError } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { EXIT } from "../protocol/fault.ts";
import { COMMANDS, type Definition } from "./commands.ts";
import { reportError } from "./output.ts";

export async function main(argv: string[]): Promise<void> {
  try {
    await program(argv[0]).parseAsync(argv, { from: "user" });
  } catch (error) {
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.badInput;
    else process.exitCode = reportError(error, argv.includes("--json"));
  }
}

function program(asked: string | undefined): Command {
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
  // Only help needs them all, and declaring them is a noticeable part of a command's time.
  const named = COMMANDS.filter(({ usage }) => usage.split(" ")[0] === asked);
  for (const definition of named.length > 0 ? named : COMMANDS) declare(root, definition);
  return root;
}

function declare(root: Command, { usage, about, flags, run }: Definition): void {
  const command = root.command(usage).description(about).allowExcessArguments(false);
  for (const flag of flags()) command.addOption(flag);
  command.action(async (...args) => {
    process.exitCode = await run(...(args as never[]));
  });
}
