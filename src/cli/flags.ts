import { InvalidArgumentError, Option } from "commander";
import { DEPTHS } from "../protocol/settings.ts";

export function flag(spelling: string, about: string): Option {
  return new Option(spelling, about);
}

export function jsonFlags(): Option[] {
  return [flag("--json", "print JSON")];
}

export function sessionFlags(): Option[] {
  return [...jsonFlags(), flag("--session <id>", "the session, or the start of its id")];
}

export function settingFlags(): Option[] {
  return [
    flag("--host <name>", "the host that runs the agents"),
    flag("--model <name>", "the model for every role"),
    flag("--critic-model <name>", "the model for critics"),
    flag("--budget-usd <amount>", "pause once this much is spent").argParser(
      positive(Number.isFinite, "an amount above 0, such as 2.50"),
    ),
    flag("--max-calls <count>", "pause after this many agent calls").argParser(
      positive(Number.isInteger, "a whole number above 0"),
    ),
    flag("--allow-command <text>", "approve this exact command for the project; may be repeated").argParser(collect),
    flag("--yes", "skip confirmations; never approves a command or overrides a gate"),
  ];
}

export function askFlags(): Option[] {
  const chosen = settingFlags().filter(({ long }) => long === "--host" || long === "--model");
  return [...sessionFlags(), ...chosen];
}

export function inputFlags(): Option[] {
  return [
    ...jsonFlags(),
    ...settingFlags(),
    flag("--file <path>", "read the topic from a file, or from stdin with -"),
    flag("--source <path-or-url>", "a file, folder or URL to work from; may be repeated").argParser(collect),
    flag("--name <name>", "name the session and its result"),
    flag("--depth <depth>", "how much work to spend").choices(DEPTHS),
  ];
}

export function viewFlags(): Option[] {
  return [
    ...sessionFlags(),
    flag("--port <number>", "the port to listen on (default: a free one)").argParser(
      positive((port) => Number.isInteger(port) && port < 65536, "a port from 1 to 65535"),
    ),
    flag("--export <file>", "write the page as one file instead").conflicts("port"),
  ];
}

export function hostFlags(): Option[] {
  return [flag("--claude", "for Claude Code"), flag("--opencode", "for opencode")];
}

export function installFlags(): Option[] {
  return [
    ...hostFlags(),
    flag("--force", "also replace files that you edited, backing them up"),
    flag("--dry-run", "only say what would change"),
    flag("--yes", "for every host found, without asking"),
  ];
}

export function workflowFlags(): Option[] {
  return [
    flag("--workflows", "also install the saved Claude Code workflows plan-gate and design-gate"),
    flag("--no-workflows", "remove those workflows again"),
  ];
}

function positive(fits: (value: number) => boolean, expected: string): (text: string) => number {
  return (text) => {
    if (fits(Number(text)) && Number(text) > 0) return Number(text);
    throw new InvalidArgumentError(`Expected ${expected}.`);
  };
}

function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function verifyFlags(): Option[] {
  return [
    ...sessionFlags(),
    flag("--strict", "also fail on files that people have changed since"),
    flag("--run", "also run the verifier commands again, once approved"),
    flag("--allow-command <text>", "approve this exact command for this run; may be repeated").argParser(collect),
  ];
}
