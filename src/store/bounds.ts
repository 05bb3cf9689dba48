// A repository can bring links, and a journal can name any path.
import { existsSync, lstatSync, readdirSync, realpathSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { isSecret } from "../evidence/project/secrets.ts";
import { refused } from "../protocol/fault.ts";
import { SESSIONS_FOLDER } from "../protocol/paths.ts";
import { type Place, sessionDir } from "./project.ts";

/** Whether the path, or what it links to, is outside the project, hidden or a secret file. The session's own folder is none. */
export function isOutOfBounds(place: Place, path: string): boolean {
  const file = realPath(resolve(place.root, path));
  if (file.startsWith(realPath(sessionDir(place)) + sep)) return false;
  const route = relative(realPath(place.root), file);
  return resolve(route) === route || route.split(sep).some((name) => name.startsWith(".")) || isSecret(route);
}

/** The runtime makes no link in a session's folder, and one that is there would lead its reads and writes elsewhere. */
export function mustHaveNoLinks(place: Place, { whole }: { whole: boolean }): void {
  const dir = sessionDir(place);
  const linkIn = (folder: string, depth: number): string | undefined => {
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      if (entry.isSymbolicLink()) return join(folder, entry.name);
      // Another process's lock comes and goes.
      const enters =
        entry.isDirectory() && !entry.name.startsWith(".lock") && (whole || (depth === 0 && entry.name === "actions"));
      const link = enters && linkIn(join(folder, entry.name), depth + 1);
      if (link) return link;
    }
    return undefined;
  };
  const link = whole && lstatSync(dir).isSymbolicLink() ? dir : linkIn(dir, 0);
  if (link) {
    throw refused(
      `${relative(place.root, link)} is a link, and cs-scientist follows none in a session of ${SESSIONS_FOLDER}. ` +
        `Delete the link, then run: cs-scientist repair --session ${place.id}`,
    );
  }
}

function realPath(path: string): string {
  return existsSync(path) || dirname(path) === path
    ? realpathSync(path)
    : join(realPath(dirname(path)), basename(path));
}
