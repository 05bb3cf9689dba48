import { dirname } from "node:path";
import { sessionDir } from "../../../store/project.ts";
import { userConfigFile } from "../../../store/user-state.ts";
import { isInside } from "../../paths.ts";
import type { Session } from "../session.ts";
import { type Decision, deny, type ToolCall } from "../vocabulary.ts";

/** A path into a session folder, other than to the files that agents work with. */
const NAMES_THE_RECORD = /\.cs-scientist[\\/](?![^\s\\/]+[\\/](?:actions|sources)[\\/])[^\s'"]/i;

/** One spelling of a path: letter case may not count, and `C:\Users` is `/c/Users` to Git Bash. */
const plain = (text: string): string =>
  text
    .toLowerCase()
    .replace(/\\+/g, "/")
    .replace(/^[a-z]:/, "");

/** Only the runtime writes the record. A shell can hide a path from this rule; the journal's hashes catch what it misses. */
export function protectTheRecord({ place, host }: Session, call: ToolCall): Decision | null {
  const usersOwn = [host.stateDir, dirname(userConfigFile())];
  const folders = [dirname(sessionDir(place)), ...usersOwn];
  const touches =
    (call.kind === "write" && call.paths.some((path) => folders.some((folder) => isInside(folder, path)))) ||
    (call.kind === "shell" &&
      (NAMES_THE_RECORD.test(call.command) || usersOwn.some((folder) => plain(call.command).includes(plain(folder)))));
  if (!touches) return null;
  return deny("Only the cs-scientist runtime writes a session's state, log and journal. Go on with your own task.");
}
