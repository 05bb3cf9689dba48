import { Command, CommanderError } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { EXIT } from "../protocol/fault.ts";
import { CYCLE_COMMANDS } from "./cycle.ts";
import { print, reportError } from "./output.ts";

export async function main(argv: string[]): Promise<void> {
  const json = argv.includes("--json");
  const root = new Command("cs-scientist")
    .description("Runs long agent work step by step, checks each result and keeps the record.")
    .version(manifest.version)
    .exitOverride()
    .showHelpAfterError("Run it with --help to see how it is used.");
  try {
    const named = CYCLE_COMMANDS.find((command) => command.name() === argv[0]);
    if (named) root.addCommand(named.copyInheritedSettings(root));
    else (await import("./commands.ts")).addCommands(root, CYCLE_COMMANDS);
    await root.parseAsync(argv, { from: "user" });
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
