import { DEPTHS } from "../protocol/settings.ts";

export interface Flag {
  /** As in the help: `--session <id>`. */
  spelling: string;
  about: string;
  hidden?: boolean;
  choices?: readonly string[];
  /** The flag that may not be given with it. */
  conflicts?: string;
  repeats?: boolean;
  /** It takes a number above 0 that also fits. */
  positive?: { fits(value: number): boolean; expected: string };
}

export function flag(spelling: string, about: string, rules: Omit<Flag, "spelling" | "about"> = {}): Flag {
  return { spelling, about, ...rules };
}

export function jsonFlags(): Flag[] {
  return [flag("--json", "print JSON")];
}

export function sessionFlags(): Flag[] {
  return [...jsonFlags(), flag("--session <id>", "the session, or the start of its id")];
}

export function settingFlags(): Flag[] {
  return [
    flag("--host <name>", "the host that runs the agents"),
    flag("--model <name>", "the model for every role"),
    flag("--critic-model <name>", "the model for critics"),
    flag("--budget-usd <amount>", "pause once this much is spent", {
      positive: { fits: Number.isFinite, expected: "an amount above 0, such as 2.50" },
    }),
    flag("--max-calls <count>", "pause after this many agent calls", {
      positive: { fits: Number.isInteger, expected: "a whole number above 0" },
    }),
    flag("--allow-command <text>", "approve this exact command for the project; may be repeated", { repeats: true }),
    flag("--yes", "skip confirmations; never approves a command or overrides a gate"),
  ];
}

export function headlessFlags(): Flag[] {
  return [
    flag("--critic-host <name>", "the host that runs the critics"),
    flag("--no-wait", "at a usage limit, pause instead of waiting for its reset"),
  ];
}

export function askFlags(): Flag[] {
  const chosen = settingFlags().filter(({ spelling }) => /^--(?:host|model) /.test(spelling));
  return [...sessionFlags(), ...chosen];
}

export function inputFlags(): Flag[] {
  return [
    ...jsonFlags(),
    ...settingFlags(),
    flag("--file <path>", "read the topic from a file, or from stdin with -"),
    flag("--source <path-or-url>", "a file, folder or URL to work from; may be repeated", { repeats: true }),
    flag("--name <name>", "name the session and its result"),
    flag("--depth <depth>", "how much work to spend", { choices: DEPTHS }),
  ];
}

export function viewFlags(): Flag[] {
  return [
    ...sessionFlags(),
    flag("--port <number>", "the port to listen on (default: a free one)", {
      positive: { fits: (port) => Number.isInteger(port) && port < 65536, expected: "a port from 1 to 65535" },
    }),
    flag("--export <file>", "write the page as one file instead", { conflicts: "port" }),
  ];
}

export function hostFlags(): Flag[] {
  return [flag("--claude", "for Claude Code"), flag("--opencode", "for opencode")];
}

export function installFlags(): Flag[] {
  return [
    ...hostFlags(),
    flag("--force", "also replace files that you edited, backing them up"),
    flag("--dry-run", "only say what would change"),
    flag("--yes", "for every host found, without asking"),
  ];
}

export function workflowFlags(): Flag[] {
  return [
    flag("--workflows", "also install the saved Claude Code workflows plan-gate and design-gate"),
    flag("--no-workflows", "remove those workflows again"),
  ];
}

export function verifyFlags(): Flag[] {
  return [
    ...sessionFlags(),
    flag("--strict", "also fail on files that people have changed since"),
    flag("--run", "also run the verifier commands again, once approved"),
    flag("--allow-command <text>", "approve this exact command for this run; may be repeated", { repeats: true }),
  ];
}
