import type { AgentAction } from "../../../protocol/action.ts";
import { hasCapability } from "../../access.ts";
import { type Decision, PASS } from "../vocabulary.ts";

/** Options are listed because some greps have others that write files or start programs. */
const OPTION = String.raw`-[inrlcowhHEF]+|-[ABCm] ?\d+`;
/** No option, and nothing that a shell would expand. PowerShell takes typographic quotes for plain ones. */
const WORD = String.raw`'(?!-)[^'‘’‚‛\r\n]+'|"(?!-)(?:[^"“”„$\x60\\\r\n]|\\[|.bsw()])+"|[\p{L}\p{N}_./][\p{L}\p{M}\p{N}_./-]*`;
const PLAIN_GREP = new RegExp(`^grep(?: +(?:${OPTION}|${WORD}))+$`, "u");

export const HOW_TO_SEARCH =
  "If you have no search tool, this works, with no pipe or wildcard: grep -rniE -C 2 'PATTERN' PATH";

/**
 * Claude Code gives no Grep tool to an agent that has a shell, and a long source cannot be read through. So a plain grep
 * is left to the user's settings, like any other read. Null for any other command.
 */
export function allowSearches(action: AgentAction, line: string): Decision | null {
  return hasCapability(action, "shell") && PLAIN_GREP.test(line.trim()) ? PASS : null;
}
