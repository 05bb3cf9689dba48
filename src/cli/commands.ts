import { MENU_MODES } from "../loader/catalog.ts";
import { PRIORITIES } from "../protocol/records.ts";
import {
  askFlags,
  type Flag,
  flag,
  headlessFlags,
  hostFlags,
  inputFlags,
  installFlags,
  jsonFlags,
  sessionFlags,
  settingFlags,
  verifyFlags,
  viewFlags,
  workflowFlags,
} from "./flags.ts";

export interface Definition {
  usage: string;
  about: string;
  flags(): Flag[];
  /** Gets the arguments and then the options, and returns the exit code. */
  run(...args: never[]): Promise<number>;
}

export const COMMANDS: Definition[] = [
  {
    usage: "run <mode> [topic]",
    about: `run a session to its end with no conversation (${MENU_MODES.join(", ")}, or your own)`,
    flags: () => [
      ...inputFlags(),
      ...headlessFlags(),
      flag("--no-view", "do not start the viewer, in a mode that would"),
    ],
    run: async (mode, topic, options) => (await import("./run.ts")).runCommand(mode, topic, options),
  },
  {
    usage: "start <mode> [topic]",
    about: "create a session for the manual cycle",
    flags: inputFlags,
    run: async (mode, topic, options) => (await import("./start.ts")).startCommand(mode, topic, options),
  },
  {
    usage: "resume",
    about: "take a session over and run it to its end",
    flags: () => [
      ...sessionFlags(),
      ...settingFlags(),
      ...headlessFlags(),
      flag("--manual", "only hand it to the manual cycle"),
    ],
    run: async (options) => (await import("./resume.ts")).resumeCommand(options),
  },
  {
    usage: "pause",
    about: "stop a session so that it can be resumed",
    flags: sessionFlags,
    run: async (options) => (await import("./steer.ts")).pauseCommand(options),
  },
  {
    usage: "abort",
    about: "end a session for good, keeping its files",
    flags: sessionFlags,
    run: async (options) => (await import("./abort.ts")).abortCommand(options),
  },
  {
    usage: "list",
    about: "list this project's sessions",
    flags: jsonFlags,
    run: async (options) => (await import("./list.ts")).listCommand(options),
  },
  {
    usage: "status",
    about: "show where a session stands",
    flags: sessionFlags,
    run: async (options) => (await import("./status.ts")).statusCommand(options),
  },
  {
    usage: "view",
    about: "show a session in the browser, live",
    flags: viewFlags,
    run: async (options) => (await import("./view.ts")).viewCommand(options),
  },
  {
    usage: "repair",
    about: "rebuild a session's views from its journal",
    flags: () => [
      ...sessionFlags(),
      flag("--journal <decision>", "what to do with lines that the runtime did not write", {
        choices: ["keep", "discard"],
      }),
    ],
    run: async (options) => (await import("./repair.ts")).repairCommand(options),
  },
  {
    usage: "next",
    about: "print the session's state and its open actions",
    flags: sessionFlags,
    run: async (options) => (await import("./next.ts")).nextCommand(options),
  },
  {
    usage: "submit <id>",
    about: "hand in an action's result file, or a tool-less agent's reply on stdin",
    flags: () => [
      ...sessionFlags(),
      flag("--instance <id>", "the agent instance that did the work"),
      flag("--instance-lost", "report that the instance to be resumed cannot be"),
    ],
    run: async (id, options) => (await import("./submit.ts")).submitCommand(id, options),
  },
  {
    usage: "answer <id> [text]",
    about: "answer a question, as an argument or on stdin",
    flags: sessionFlags,
    run: async (id, text, options) => (await import("./answer.ts")).answerCommand(id, text, options),
  },
  {
    usage: "goal <verb> <text...>",
    about: "add a goal, or mark one done or blocked (add, done, block)",
    flags: () => [
      ...sessionFlags(),
      flag("--priority <level>", "of a new goal", { choices: PRIORITIES }),
      flag("--reason <text>", "the result of a goal that is done, or what blocks one"),
      flag("--until <text>", "what would unblock it"),
    ],
    run: async (verb, words, options) => (await import("./steer.ts")).goalCommand(verb, words, options),
  },
  {
    usage: "hint <text...>",
    about: "pass a hint to every later agent, word for word",
    flags: sessionFlags,
    run: async (words, options) => (await import("./steer.ts")).hintCommand(words, options),
  },
  {
    usage: "redo <phase>",
    about: "go back to a phase; the work so far stays on disk",
    flags: sessionFlags,
    run: async (phase, options) => (await import("./steer.ts")).redoCommand(phase, options),
  },
  {
    usage: "bug <text...>",
    about: "reopen a finished session with a fault to fix",
    flags: sessionFlags,
    run: async (words, options) => (await import("./steer.ts")).bugCommand(words, options),
  },
  {
    usage: "ask <text...>",
    about: "have a read-only agent answer a question about a session",
    flags: askFlags,
    run: async (words, options) => (await import("./ask.ts")).askCommand(words, options),
  },
  {
    usage: "ref <path-or-url>",
    about: "add a source to a session",
    flags: sessionFlags,
    run: async (location, options) => (await import("./steer.ts")).refCommand(location, options),
  },
  {
    usage: "snapshot <path-or-url>",
    about: "store a source's text, and say where it is, so that it can be quoted",
    flags: sessionFlags,
    run: async (location, options) => (await import("./snapshot.ts")).snapshotCommand(location, options),
  },
  {
    usage: "allow-host [hosts...]",
    about: "let this project fetch from a private host, or list those that it may",
    flags: () => [...jsonFlags(), flag("--revoke", "take that back")],
    run: async (hosts, options) => (await import("./allow-host.ts")).allowHostCommand(hosts, options),
  },
  {
    usage: "kb <verb> [path]",
    about: "check a knowledge base, by default the session's (validate)",
    flags: sessionFlags,
    run: async (verb, path, options) => (await import("./kb.ts")).kbCommand(verb, path, options),
  },
  {
    usage: "negative-results",
    about: "list what was refuted, failed, discarded or lost in a session",
    flags: sessionFlags,
    run: async (options) => (await import("./negative-results.ts")).negativeResultsCommand(options),
  },
  {
    usage: "check",
    about: "check this project's health, and offer what it lacks",
    flags: jsonFlags,
    run: async (options) => (await import("./check.ts")).checkCommand(options),
  },
  {
    usage: "workflow <verb> <paths...>",
    about: "check saved Claude Code workflows (lint)",
    flags: () => [...jsonFlags(), flag("--strict", "also fail on warnings")],
    run: async (verb, paths, options) => (await import("./workflow.ts")).workflowCommand(verb, paths, options),
  },
  {
    usage: "mode <verb> [name]",
    about: "your own modes (list, new, check, trust, reload)",
    flags: () => [
      ...sessionFlags(),
      flag("--user", "make the new mode for all your projects"),
      flag("--revoke", "take your trust back"),
    ],
    run: async (verb, name, options) => (await import("./mode.ts")).modeCommand(verb, name, options),
  },
  {
    usage: "skill <verb> <name> [inputs...]",
    about: "the steps of a checked skill (begin, source, check, save)",
    flags: jsonFlags,
    run: async (verb, name, inputs, options) => (await import("./skill.ts")).skillCommand(verb, name, inputs, options),
  },
  {
    usage: "verify [path]",
    about: "check sessions from their files alone, with no model",
    flags: verifyFlags,
    run: async (path, options) => (await import("./verify.ts")).verifyCommand(path, options),
  },
  {
    usage: "demo [mode]",
    about: "replay a recorded session; needs no host",
    flags: () => [...jsonFlags(), flag("--dir <folder>", "where to replay it (default: a new temporary folder)")],
    run: async (mode, options) => (await import("./demo.ts")).demoCommand(mode, options),
  },
  {
    usage: "install",
    about: "add /cs-scientist to your hosts",
    flags: () => [...installFlags(), ...workflowFlags()],
    run: async (options) => (await import("./install.ts")).installCommand(options),
  },
  {
    usage: "uninstall",
    about: "remove what install wrote",
    flags: installFlags,
    run: async (options) => (await import("./uninstall.ts")).uninstallCommand(options),
  },
  {
    usage: "doctor",
    about: "check the install in each host, and say how to fix it",
    flags: () => [...jsonFlags(), ...hostFlags()],
    run: async (options) => (await import("./doctor.ts")).doctorCommand(options),
  },
];
