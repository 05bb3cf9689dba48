import { existsSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import type { Mode } from "../engine/mode.ts";
import { badInput } from "../protocol/fault.ts";
import { isUrl } from "../protocol/source.ts";
import { projectPath } from "./intake.ts";
import { maskerFor } from "./secrets.ts";

/** Sources as the session names them: a URL as it is, a path from the project root. */
export function locateSources(root: string, mode: Mode, locations: string[], cwd = root): string[] {
  if (locations.length > 0 && !mode.graph.takesSources)
    throw badInput(`The ${mode.name} mode takes no sources. Name the files in its topic or in a hint.`);
  return locations.map((location) => locateSource(root, location, cwd));
}

export function locateSource(root: string, location: string, cwd: string): string {
  if (isUrl(location)) {
    const masked = maskerFor(root).text(location);
    if (masked === location) return location;
    throw badInput(
      `${masked} holds a secret, and a source's address is stored. Download the document and give the file.`,
    );
  }
  const file = resolve(cwd, location);
  if (!location.trim() || !existsSync(file))
    throw badInput(`The source "${location}" does not exist (looked in ${cwd}). Give a file, a folder or a URL.`);
  return projectPath(root, realpathSync(file)) || ".";
}
