import { command } from "./command.ts";
import { flag, SESSION_FLAGS } from "./flags.ts";

const SUBMIT_FLAGS = [
  ...SESSION_FLAGS,
  flag("--instance <id>", "the agent instance that did the work"),
  flag("--instance-lost", "report that the instance to be resumed cannot be"),
];

/** The commands that run at every step of a session, and so start without loading the others. */
export const CYCLE_COMMANDS = [
  command("status", "show where a session stands", SESSION_FLAGS, () =>
    import("./status.ts").then((file) => file.statusCommand),
  ),
  command("next", "print the session's state and its open actions", SESSION_FLAGS, () =>
    import("./next.ts").then((file) => file.nextCommand),
  ),
  command("submit <id>", "hand in an action's result file, or a tool-less agent's reply on stdin", SUBMIT_FLAGS, () =>
    import("./submit.ts").then((file) => file.submitCommand),
  ),
];
