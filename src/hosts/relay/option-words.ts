import { badInput } from "../../protocol/fault.ts";
import { DEPTHS, type Depth } from "../../protocol/settings.ts";

/** Takes `--NAME VALUE` off the start or the end of a person's words. Anywhere else it is part of what they say. */
export function takeOption(words: string, name: string): { value?: string; rest: string } {
  const leading = new RegExp(`^\\s*--${name}(?:[\\s=]+(\\S+)|\\s*$)\\s*`).exec(words);
  if (leading) return { value: leading[1] ?? "", rest: words.slice(leading[0].length) };
  const trailing = new RegExp(`\\s--${name}[ =](\\S+)\\s*$`).exec(words);
  return trailing ? { value: trailing[1], rest: words.slice(0, trailing.index) } : { rest: words };
}

/** Reads what follows `/cs-scientist MODE`. */
export function parseStartWords(words: string): { topic: string; depth?: Depth } {
  const { value, rest: topic } = takeOption(words, "depth");
  if (/^--allow-command\b/.test(topic)) {
    throw badInput("--allow-command is for `cs-scientist run`. Leave it out: here you are asked about each command.");
  }
  const depth = DEPTHS.find((known) => known === value?.toLowerCase());
  if (depth || value === undefined) return { topic, depth };
  // "Document the --depth flag" is a topic.
  if (words.startsWith(topic) && topic !== "") return { topic: words };
  throw badInput(`--depth takes one of ${DEPTHS.join(", ")}, and got "${value}".`);
}
