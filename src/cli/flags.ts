import { InvalidArgumentError, Option } from "commander";
import { DEPTHS } from "../protocol/settings.ts";

export function flag(spelling: string, about: string): Option {
  return new Option(spelling, about);
}

export function repeatable(spelling: string, about: string): Option {
  return flag(spelling, `${about}; may be repeated`).argParser((value, earlier: string[] = []) => [...earlier, value]);
}

/** Reads a number above 0 that also fits. */
export function positive(fits: (value: number) => boolean, expected: string): (text: string) => number {
  return (text) => {
    if (fits(Number(text)) && Number(text) > 0) return Number(text);
    throw new InvalidArgumentError(`Expected ${expected}.`);
  };
}

export const JSON_FLAG = flag("--json", "print JSON");

export const SESSION_FLAGS = [JSON_FLAG, flag("--session <id>", "the session, or the start of its id")];

export const MODEL_FLAGS = [
  flag("--host <name>", "the host that runs the agents"),
  flag("--model <name>", "the model for every role"),
];

export const SETTING_FLAGS = [
  ...MODEL_FLAGS,
  flag("--critic-model <name>", "the model for critics"),
  flag("--budget-usd <amount>", "pause once this much is spent").argParser(
    positive(Number.isFinite, "an amount above 0, such as 2.50"),
  ),
  flag("--max-calls <count>", "pause after this many agent calls").argParser(
    positive(Number.isInteger, "a whole number above 0"),
  ),
  repeatable("--allow-command <text>", "approve this exact command for the project"),
  flag("--yes", "skip confirmations; never approves a command or overrides a gate"),
];

export const HEADLESS_FLAGS = [
  flag("--critic-host <name>", "the host that runs the critics"),
  flag("--no-wait", "at a usage limit, pause instead of waiting for its reset"),
];

export const INPUT_FLAGS = [
  JSON_FLAG,
  ...SETTING_FLAGS,
  flag("--file <path>", "read the topic from a file, or from stdin with -"),
  repeatable("--source <path-or-url>", "a file, folder or URL to work from"),
  flag("--name <name>", "name the session and its result"),
  flag("--depth <depth>", "how much work to spend").choices(DEPTHS),
];

export const HOST_FLAGS = [flag("--claude", "for Claude Code"), flag("--opencode", "for opencode")];

export const INSTALL_FLAGS = [
  ...HOST_FLAGS,
  flag("--force", "also replace files that you edited, backing them up"),
  flag("--dry-run", "only say what would change"),
  flag("--yes", "for every host found, without asking"),
];
