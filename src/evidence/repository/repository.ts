import { existsSync, lstatSync, realpathSync, statSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { errorCode } from "../../protocol/fault.ts";
import { decodeText, looksBinary } from "../../protocol/text.ts";
import { listFiles } from "../project/list.ts";
import { nameOf, normalPath } from "../project/paths.ts";
import { holdsPrivateKey, isSecret } from "../project/secrets.ts";
import { readUpTo } from "../read-up-to.ts";

const MOST_BYTES = 256 * 1024;

/** A project's own files: none that is ignored, built or a job's. Paths start at its folder. */
export interface Repository {
  /** The shallowest first. */
  files: string[];
  has(path: string): boolean;
  /** Whether a file or folder is there, the project's own or not. */
  exists(path: string): boolean;
  /** The start of a file's text. Null for one that is not the project's, is not text, or may hold secrets. */
  read(path: string): string | null;
}

/** Null if the path is no folder. */
export async function openRepository(root: string, path = "."): Promise<Repository | null> {
  const named = resolve(root, path);
  if (!existsSync(named) || !statSync(named).isDirectory()) return null;
  const folder = realpathSync(named);
  const files = (await listFiles(folder)).files
    .filter((path) => !isStandIn(join(folder, path)))
    .map((path) => ({ path, depth: path.split("/").length }))
    .sort((a, b) => a.depth - b.depth || (a.path < b.path ? -1 : 1))
    .map(({ path }) => path);
  const listed = new Set(files);
  const texts = new Map<string, string | null>();
  // Git still lists a tracked file that has been deleted.
  const has = (path: string): boolean => listed.has(path) && existsSync(join(folder, path));
  return {
    files,
    has,
    exists: (path) => !isOutside(normalPath(path)) && existsSync(join(folder, normalPath(path))),
    read(path) {
      if (!texts.has(path)) texts.set(path, has(path) ? textAt(folder, path) : null);
      return texts.get(path) ?? null;
    },
  };
}

function isOutside(path: string): boolean {
  return /^(?:\/|\.\.(?:\/|$)|[A-Za-z]:)/.test(path);
}

/** A host's sandbox mounts /dev/null at each name that a command must not create, such as .bashrc. */
function isStandIn(file: string): boolean {
  return existsSync(file) && lstatSync(file).isCharacterDevice();
}

function textAt(folder: string, path: string): string | null {
  try {
    // A link with a harmless name can lead to a secret, or out of the project.
    const real = normalPath(relative(folder, realpathSync(join(folder, path))));
    if (isOutside(real) || [path, real].some((each) => isSecret(each) || nameOf(each) === ".npmrc")) return null;
    const bytes = readUpTo(join(folder, real), MOST_BYTES - 1);
    const text = bytes && decodeText(bytes);
    return text === null || looksBinary(text) || holdsPrivateKey(text) ? null : text;
  } catch (error) {
    if (["EACCES", "EPERM"].includes(errorCode(error) ?? "")) return null;
    throw error;
  }
}
