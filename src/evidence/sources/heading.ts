const HEADING = /^ {0,3}#[ \t](.{1,2000})$|^(.{1,500})\n=+[ \t]*$/m;
const LITERAL = /(`+)(.+?)\1|\\([!-/:-@[-`{-~])/g;
/** Named one by one, so that `Vec<T>` stays. */
const TAG =
  /<\/?(?:a|b|br|code|div|em|i|img|kbd|p|picture|samp|small|source|span|strong|sub|sup)(?:\s(?:[^<>"]|"[^"]*")*)?\/?>/gi;
const TYPE_PARAMETER = /^<[A-Z]>$/;
const ADDRESS = String.raw`\((?:[^()]|\([^()]*\))*\)`;
const TARGET = String.raw`(?:${ADDRESS}|\[[^[\]]*\])`;
const IMAGE = String.raw`!\[[^[\]]*\]${TARGET}`;
const BADGE = new RegExp(String.raw`\[\s*${IMAGE}\s*\]${TARGET}|${IMAGE}`, "g");
const LINK = new RegExp(String.raw`(?<![\w\]])\[([^[\]]*)\](?:${ADDRESS}|\[([^[\]]*)\])`, "g");
const DEFINITION = /^ {0,3}\[([^[\]\n]{1,999})\]:/gm;
/** A line break in it marks a literal that was set aside, so it is no space. */
const EMPHASIS = /(?<![\w*])(\*{1,3}|_)(?=[^\s*_]|\n)((?:[^*_]|(?<=[^\W_])_(?=[^\W_]))+)(?<=\S|\n)\1(?![\w*])/g;
const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', nbsp: " " };

/** The first top-level heading before any code block, as a reader sees it: no badges, link targets, tags or emphasis. */
export function headingOf(markdown: string): string {
  const opening = markdown.slice(0, 2 ** 16).split(/^ {0,3}(?:```|~~~)/m, 1)[0] ?? "";
  const [, marked, underlined] = HEADING.exec(opening) ?? [];
  const literals: string[] = [];
  const setAside = (_all: string, _fence: string, code?: string, escaped?: string): string =>
    `\n${literals.push(code ?? escaped ?? "") - 1}\n`;
  // "[CVPR][2024]" is a link only where "[2024]" is defined.
  let defined: Set<string | undefined> | undefined;
  const unlinked = (all: string, words: string, label?: string): string => {
    if (label === undefined) return words;
    defined ??= new Set(Array.from(markdown.matchAll(DEFINITION), ([, name]) => name?.toLowerCase()));
    return defined.has((label || words).toLowerCase()) ? words : all;
  };
  return (marked ?? underlined ?? "")
    .replace(/ #+\s*$/, "")
    .replace(LITERAL, setAside)
    .replace(/<!--[^<>]*-->|\{#[\w-]+\}\s*$/g, "")
    .replace(TAG, (tag) => (TYPE_PARAMETER.test(tag) ? tag : /^<br/i.test(tag) ? " " : ""))
    .replace(BADGE, " ")
    .replace(LINK, unlinked)
    .replace(EMPHASIS, "$2")
    .replace(/&(amp|lt|gt|quot|nbsp);/g, (all, name: string) => ENTITIES[name] ?? all)
    .replace(/\n(\d+)\n/g, (_all, at: string) => literals[Number(at)] ?? "")
    .trim();
}
