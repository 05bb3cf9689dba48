import { existsSync, lstatSync, realpathSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { listFiles } from "../../../evidence/project/list.ts";
import { nameOf } from "../../../evidence/project/paths.ts";
import { holdsPrivateKey, isSecret } from "../../../evidence/project/secrets.ts";
import { readUpTo } from "../../../evidence/read-up-to.ts";
import { errorCode } from "../../../protocol/fault.ts";
import { decodeText, looksBinary } from "../../../protocol/text.ts";
import { projectPath } from "../../../runtime/intake.ts";

const MOST_BYTES = 256 * 1024;

/** A project's own files: none that is ignored, built or a job's. Paths start at `folder`. */
export interface Repository {
  folder: string;
  /** The shallowest first. */
  files: string[];
  has(path: string): boolean;
  /** The start of a file's text. Null for one that is not the project's, is not text, or may hold secrets. */
  read(path: string): string | null;
}

export async function openRepository(folder: string): Promise<Repository> {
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
    folder,
    files,
    has,
    read(path) {
      if (!texts.has(path)) texts.set(path, has(path) ? textAt(folder, path) : null);
      return texts.get(path) ?? null;
    },
  };
}

/** A host's sandbox mounts /dev/null at each name that a command must not create, such as .bashrc. */
function isStandIn(file: string): boolean {
  return existsSync(file) && lstatSync(file).isCharacterDevice();
}

function textAt(folder: string, path: string): string | null {
  try {
    // A link with a harmless name can lead to a secret, or out of the project.
    const real = projectPath(folder, realpathSync(join(folder, path)));
    if (isAbsolute(real) || [path, real].some((each) => isSecret(each) || nameOf(each) === ".npmrc")) return null;
    const bytes = readUpTo(join(folder, real), MOST_BYTES - 1);
    const text = bytes && decodeText(bytes);
    return text === null || looksBinary(text) || holdsPrivateKey(text) ? null : text;
  } catch (error) {
    if (["EACCES", "EPERM"].includes(errorCode(error) ?? "")) return null;
    throw error;
  }
}
