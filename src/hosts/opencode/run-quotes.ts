// `opencode run` puts quotes around each argument that has a space, and then appends what was piped to it.
import { isPromptSkill, isRuntimeCommand } from "../conversation/command-names.ts";
import { mayResume, parseTrigger } from "../conversation/triggers/parse.ts";

/**
 * The quotes would hide a command, trigger or resume block and send it to the model, or spoil an answer. A run that is
 * attached to a server cannot be told from typing, so only the text decides.
 */
export function withoutRunQuotes(typed: string, bound: boolean): string {
  const [first, rest] = splitFirst(typed);
  const bare = first + rest;
  const name = /^\s*\/(\S+)/.exec(bare)?.[1];
  const isOurs = isRuntimeCommand(name) || isPromptSkill(name) || parseTrigger(bare) || mayResume(bare);
  return isOurs || (bound && rest === "") ? bare : typed;
}

/** For `opencode run --command`. Only /cs-scientist never begins with a quote of the person's own. */
export function commandWords(name: string, typed: string, argv = process.argv): string {
  const [first, rest] = splitFirst(typed);
  const isOneArgument = rest === "" && argv.includes("run") && argv.includes(first);
  return name === "cs-scientist" || isOneArgument ? first + rest : typed;
}

/** The first argument, if it is quoted as a run would, and the rest. */
function splitFirst(typed: string): [string, string] {
  if (!typed.startsWith('"')) return ["", typed];
  const inner = typed.slice(1);
  // A run does not escape a backslash, so an argument that ends in one seems to have no closing quote.
  const end = [/(?<!\\)"|"$/, /"\s/].map((closing) => inner.search(closing)).find((at) => at >= 0) ?? 0;
  const first = inner.slice(0, end);
  return /\s/.test(first) ? [first.replaceAll('\\"', '"'), inner.slice(end + 1)] : ["", typed];
}
