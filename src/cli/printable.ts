import { stripVTControlCharacters } from "node:util";

/** Models write some of what is shown, and must not be able to move the cursor or retitle the window. */
export function printable(text: string): string {
  return stripVTControlCharacters(text).replace(/[^\P{Cc}\n\t]/gu, "");
}
