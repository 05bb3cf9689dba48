import { shellWord } from "../../protocol/text.ts";
import { ownCommand as ownWords } from "../../runtime/own-command.ts";

export function ownCommand(): string {
  return ownWords().map(shellWord).join(" ");
}
