import { relative, resolve, sep } from "node:path";
import type { AgentAction } from "../../../protocol/action.ts";
import { ownCommand } from "../../../runtime/own-command.ts";
import { maySnapshot } from "../../access.ts";
import {
  NO_PLAIN_PATH,
  NOT_A_SOURCE,
  OWN_LINE_TIMEOUT_MS,
  parseOwnLine,
  SNAPSHOT_LINE,
  WEB_ADDRESS,
} from "../../own-lines.ts";
import { isInside, realPath } from "../../paths.ts";
import type { Session } from "../session.ts";
import { type Decision, deny } from "../vocabulary.ts";

/** Null for any other command. The line is written anew, so that it reaches the installed copy and this session. */
export function allowSnapshots(session: Session, action: AgentAction, line: string): Decision | null {
  const { host, place } = session;
  const asked = maySnapshot(action) ? parseOwnLine(SNAPSHOT_LINE, line, place.id) : null;
  if (!asked) return null;
  if (!WEB_ADDRESS.test(asked.location) && !isOpenFile(session, asked.location)) return deny(NOT_A_SOURCE);
  const command = `${host.launcher ?? plainLauncher(process.platform)} snapshot ${asked.word} --session ${place.id}`;
  return { kind: "run", command, timeoutMs: OWN_LINE_TIMEOUT_MS };
}

/** On Windows the bare name is a batch file, and cmd would act on a URL's `&`. These words suit bash and PowerShell. */
export function plainLauncher(platform: NodeJS.Platform): string {
  return platform === "win32" ? `node "${ownCommand()[1]?.replaceAll("\\", "/")}"` : "cs-scientist";
}

function isOpenFile({ host, place }: Session, location: string): boolean {
  const path = resolve(host.cwd, location);
  const names = relative(realPath(place.root), realPath(path)).split(sep);
  return !NO_PLAIN_PATH.test(location) && isInside(place.root, path) && !names.some((name) => name.startsWith("."));
}
