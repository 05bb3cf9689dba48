/** Named one by one, so that `Vec<T>` stays. */
const TAG = /<\/?(?:a|b|br|code|div|em|i|img|kbd|p|picture|samp|small|source|span|strong|sub|sup)(?:\s[^<>]*)?\/?>/g;
const TARGET = String.raw`(?:\((?:[^()]|\([^()]*\))*\)|\[[^[\]]*\])`;
const IMAGE = new RegExp(String.raw`!\[[^[\]]*\]${TARGET}`, "g");
const LINK = new RegExp(String.raw`(?<![\w\]])\[([^[\]]*)\]${TARGET}`, "g");
const LITERAL = /(`+)(.+?)\1|\\([!-/:-@[-`{-~])/g;

/** A Markdown heading as its reader sees it: without badges, link targets, tags or emphasis. */
export function headingWords(heading: string): string {
  const literals: string[] = [];
  const setAside = (_all: string, _fence: string, code?: string, escaped?: string): string =>
    `\n${literals.push(code ?? escaped ?? "") - 1}\n`;
  return heading
    .replace(/ #+\s*$/, "")
    .replace(LITERAL, setAside)
    .replace(/<!--[^<>]*-->|\{#[\w-]+\}\s*$/g, "")
    .replace(TAG, (tag) => (tag.startsWith("<br") ? " " : ""))
    .replace(IMAGE, " ")
    .replace(LINK, "$1")
    .replace(/(?<![\w*])(\*{1,3})(?=[^\s*])([^*]+)\1/g, "$2")
    .replace(/\n(\d+)\n/g, (_all, at: string) => literals[Number(at)] ?? "");
}
