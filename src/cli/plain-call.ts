import type { Definition } from "./commands.ts";

/**
 * The arguments and options of a line that needs no judgement, such as `submit a7 --session x`; else null.
 * Loading commander is a tenth of a command's time, so it is left for all other lines.
 */
export function plainCall({ usage, flags }: Definition, words: string[]): unknown[] | null {
  const wanted = usage.split(" ").slice(1);
  const declared = flags();
  // A `--no-` flag gives its option a value even when it is absent.
  if (/\[|\.\.\./.test(usage) || declared.some(({ spelling }) => spelling.startsWith("--no-"))) return null;
  const args: string[] = [];
  const options: Record<string, string | true> = {};
  const rest = [...words];
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    if (!word.startsWith("-")) {
      args.push(word);
      continue;
    }
    const flag = declared.find(({ spelling }) => spelling.split(" ")[0] === word);
    if (!flag) return null;
    const { spelling, about: _, hidden: __, ...rules } = flag;
    const value = spelling === word || rest.shift();
    if (!value || (value !== true && value.startsWith("-")) || Object.keys(rules).length > 0) return null;
    options[word.slice(2).replace(/-(.)/g, (_, letter: string) => letter.toUpperCase())] = value;
  }
  return args.length === wanted.length ? [...args, options] : null;
}
