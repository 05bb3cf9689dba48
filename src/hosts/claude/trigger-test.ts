import { SESSIONS_FOLDER } from "../../protocol/paths.ts";
import { shellWord } from "../../protocol/text.ts";
import { type Form, forms, SPACES } from "../conversation/triggers/forms.ts";

/** In the hook's input a message is a JSON string, and a long paste is wrapped in a tag. */
const inJson = (char: string) => JSON.stringify(char).slice(1, -1).replace("\\", "\\\\");
const SPACE = `(${[...SPACES].map(inJson).join("|")}|</?pasted_content[^>]*>)`;

/** Any folder above may be the root, and a config may be UTF-16. The hook itself has the last word. */
const TAKES_ALL = [
  "d=$(pwd -P)/.",
  `while [ -n "$d" ]; do d=\${d%/*}; f=$d/${SESSIONS_FOLDER}/config.json`,
  String.raw`[ -f "$f" ] && case $(LC_ALL=C tr -d '\000' <"$f") in *triggers*all[\"\']*) return 0 ;; esac`,
  "done 2>/dev/null; return 1",
].join("; ");

/**
 * Shell functions that tell whether the message in `$input` is `withheld`, a trigger that is no ordinary speech
 * (`deliberate`), or any trigger (`triggered`).
 */
export function triggerTests(): string {
  const opensWith = (wanted: (form: Form) => boolean) => {
    // The shell fills in $s, which keeps the command short. A quote that is not escaped ends the message.
    const patterns = forms(`'"$s"'`, '"').filter(wanted);
    return `opens '${patterns.map(({ pattern }) => pattern).join("|")}'`;
  };
  return [
    `s=${shellWord(SPACE)}`,
    `opens() { printf %s "$input" | LC_ALL=C grep -Eiq '"prompt": ?"'"$s*($1)"; }`,
    `all() { ${TAKES_ALL}; }`,
    `withheld() { ${opensWith(({ effect }) => effect === "ask")}; }`,
    `deliberate() { ${opensWith(({ casual }) => !casual)}; }`,
    `triggered() { ${opensWith(() => true)} && { deliberate || all; }; }`,
  ].join("; ");
}
