import { inline } from "../../protocol/markdown.ts";
import { described, maybe } from "../../protocol/schema.ts";
import { oneLine } from "../../protocol/text.ts";
import { render } from "../../runtime/render.ts";

/** The field in which a draft translates the note on what code did and did not check. */
export function noticeField(skill: string): ReturnType<typeof maybe> {
  return described(maybe(), `Only for a page that is not in English, a translation of its note: ${english(skill)}`);
}

/** The English always stays, since code cannot tell what a translation claims. */
export function noticeOf(skill: string, translation: string | null | undefined): string {
  const note = english(skill);
  const translated = oneLine(translation ?? "");
  return translated && translated !== note
    ? `> ${inline(translated)} (the model's translation)\n>\n> ${note}`
    : `> ${note}`;
}

function english(skill: string): string {
  return oneLine(render(`skills/${skill}/notice`, {}));
}
