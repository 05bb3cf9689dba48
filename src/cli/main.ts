import { Command, CommanderError, InvalidArgumentError, Option } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { EXIT } from "../protocol/fault.ts";
import { PRIORITIES } from "../protocol/records.ts";
import { DEPTHS, MODES } from "../protocol/settings.ts";
import { reportError } from "./output.ts";

export async function main(argv: string[]): Promise<void> {
  try {
    await program().parseAsync(argv, { from: "user" });
  } catch (error) {
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.badInput;
    else process.exitCode = reportError(error, argv.includes("--json"));
  }
}

function program(): Command {
  const root = new Command("cs-scientist")
    .description("Runs long agent work step by step, checks each result and keeps the record.")
    .version(manifest.version)
    .exitOverride()
    .showHelpAfterError("Run it with --help to see how it is used.")
    .allowExcessArguments();
  const command = (usage: string, description: string): Command =>
    root.command(usage).description(description).allowExcessArguments(false);
  const reporting = (usage: string, description: string): Command =>
    command(usage, description).option("--json", "print JSON");
  const onSession = (usage: string, description: string): Command =>
    reporting(usage, description).option("--session <id>", "the session, or the start of its id");
  const exit = async (code: Promise<number> | number): Promise<void> => {
    process.exitCode = await code;
  };

  root.action(async () => {
    if (root.args[0] === "help") root.help();
    if (root.args.length > 0) root.error(`error: unknown command '${root.args[0]}'`);
    await exit((await import("./interactive.ts")).interactiveCommand());
  });
  withInput(
    reporting("run <mode> [topic]", `run a session to its end with no conversation (${MODES.join(", ")})`),
  ).action(async (mode, topic, options) => exit((await import("./run.ts")).runCommand(mode, topic, options)));
  withInput(reporting("start <mode> [topic]", "create a session for the manual cycle")).action(
    async (mode, topic, options) => exit((await import("./start.ts")).startCommand(mode, topic, options)),
  );
  withSettings(onSession("resume", "take a session over and run it to its end"))
    .option("--manual", "only hand it to the manual cycle")
    .action(async (options) => exit((await import("./resume.ts")).resumeCommand(options)));
  onSession("pause", "stop a session so that it can be resumed").action(async (options) =>
    exit((await import("./pause.ts")).pauseCommand(options)),
  );
  onSession("abort", "end a session for good, keeping its files").action(async (options) =>
    exit((await import("./abort.ts")).abortCommand(options)),
  );
  reporting("list", "list this project's sessions").action(async (options) =>
    exit((await import("./list.ts")).listCommand(options)),
  );
  onSession("status", "show where a session stands").action(async (options) =>
    exit((await import("./status.ts")).statusCommand(options)),
  );
  onSession("repair", "rebuild a session's views from its journal")
    .addOption(
      new Option("--journal <decision>", "what to do with lines that the runtime did not write").choices([
        "keep",
        "discard",
      ]),
    )
    .action(async (options) => exit((await import("./repair.ts")).repairCommand(options)));
  onSession("next", "print the session's state and its open actions")
    // Added by a host's hook: once a session has paused or ended, nothing in it says that a relay is asking.
    .addOption(new Option("--relay").hideHelp())
    .action(async (options) => exit((await import("./next.ts")).nextCommand(options)));
  onSession("submit <id>", "hand in an action's result file, or a tool-less agent's reply on stdin")
    .option("--instance <id>", "the agent instance that did the work")
    .option("--instance-lost", "report that the instance to be resumed cannot be")
    .action(async (id, options) => exit((await import("./submit.ts")).submitCommand(id, options)));
  onSession("answer <id> [text]", "answer a question, as an argument or on stdin").action(async (id, text, options) =>
    exit((await import("./answer.ts")).answerCommand(id, text, options)),
  );
  onSession("goal <verb> <text...>", "add a goal, or mark one done or blocked (add, done, block)")
    .addOption(new Option("--priority <level>", "of a new goal").choices(PRIORITIES))
    .option("--reason <text>", "the result of a goal that is done, or what blocks one")
    .option("--until <text>", "what would unblock it")
    .action(async (verb, words, options) =>
      exit((await import("./goal.ts")).goalCommand(verb, words.join(" "), options)),
    );
  reporting("demo [mode]", "replay a recorded session; needs no host")
    .option("--dir <folder>", "where to replay it (default: a new temporary folder)")
    .action(async (mode, options) => exit((await import("./demo.ts")).demoCommand(mode, options)));
  withChanges(command("install", "add /cs-scientist to your hosts")).action(async (options) =>
    exit((await import("./install.ts")).installCommand(options)),
  );
  withChanges(command("uninstall", "remove what install wrote")).action(async (options) =>
    exit((await import("./uninstall.ts")).uninstallCommand(options)),
  );
  withHosts(reporting("doctor", "check the install in each host, and say how to fix it")).action(async (options) =>
    exit((await import("./doctor.ts")).doctorCommand(options)),
  );
  return root;
}

function withInput(command: Command): Command {
  return withSettings(command)
    .option("--file <path>", "read the topic from a file, or from stdin with -")
    .option("--name <name>", "name the session and its result")
    .addOption(new Option("--depth <depth>", "how much work to spend").choices(DEPTHS));
}

function withSettings(command: Command): Command {
  return command
    .option("--host <name>", "the host that runs the agents")
    .option("--model <name>", "the model for every role")
    .option("--critic-model <name>", "the model for critics")
    .option(
      "--budget-usd <amount>",
      "pause once this much is spent",
      positive(Number.isFinite, "an amount above 0, such as 2.50"),
    )
    .option(
      "--max-calls <count>",
      "pause after this many agent calls",
      positive(Number.isInteger, "a whole number above 0"),
    )
    .option("--yes", "skip confirmations; never approves a command or overrides a gate");
}

function withHosts(command: Command): Command {
  return command.option("--claude", "for Claude Code").option("--opencode", "for opencode");
}

function withChanges(command: Command): Command {
  return withHosts(command)
    .option("--force", "also replace files that you edited, backing them up")
    .option("--dry-run", "only say what would change")
    .option("--yes", "for every host found, without asking");
}

function positive(fits: (value: number) => boolean, expected: string): (text: string) => number {
  return (text) => {
    if (fits(Number(text)) && Number(text) > 0) return Number(text);
    throw new InvalidArgumentError(`Expected ${expected}.`);
  };
}
