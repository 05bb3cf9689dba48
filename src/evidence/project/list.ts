import { readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import ignore, { type Ignore } from "ignore";
import { orNull } from "../../protocol/or-null.ts";
import { decodeText } from "../../protocol/text.ts";
import { isProductFile, isProductFolder, steersTests } from "./file-kinds.ts";
import { git, gitList } from "./git.ts";

/** `ignored` has the runner's settings that an ignore rule covers: the runner obeys them all the same. */
export interface Listing {
  files: string[];
  ignored: string[];
}

export const NEVER_LISTED = /(?:^|\/)\.(?:git|cs-scientist)(?:\/|$)/;

export async function listFiles(root: string): Promise<Listing> {
  const { files, ignored } = (await listWithGit(root)) ?? walk(root);
  return {
    files: files.filter((path) => !NEVER_LISTED.test(path)),
    ignored: ignored.filter((path) => steersTests(path) && !NEVER_LISTED.test(path)),
  };
}

async function listWithGit(root: string): Promise<Listing | null> {
  const tracked = await gitList(root, ["ls-files", "-z"]);
  if (!tracked) return null;
  // A project in a folder that some outer repository ignores is not part of that repository.
  if (tracked.length === 0 && (await isIgnoredFolder(root))) return null;
  const others = ["ls-files", "-z", "--others", "--exclude-standard"];
  const [untracked, ignored] = await Promise.all([
    gitList(root, [...others, "--exclude=node_modules/", "--exclude=.cs-scientist/"]),
    gitList(root, [...others, "--ignored", "--directory"]),
  ]);
  if (!untracked || !ignored) return null;
  const built = new Map([[".", false]]);
  const isBuilt = (folder: string): boolean => {
    if (!built.has(folder)) built.set(folder, isBuilt(posix.dirname(folder)) || isProductFolder(root, folder));
    return built.get(folder) === true;
  };
  const isSource = (path: string): boolean => !isProductFile(path) && !isBuilt(posix.dirname(path));
  return {
    files: [...new Set(tracked), ...untracked.map((path) => path.replace(/\/$/, "")).filter(isSource)],
    ignored: ignored.filter(isSource),
  };
}

async function isIgnoredFolder(root: string): Promise<boolean> {
  const prefix = (await git(root, ["rev-parse", "--show-prefix"]))?.toString().trim();
  return Boolean(prefix) && (await git(root, ["check-ignore", "-q", "."])) !== null;
}

/** Lists a project without git. It enters no further folder once it has `most` files. */
export function walk(root: string, most = Number.POSITIVE_INFINITY): Listing {
  const listing: Listing = { files: [], ignored: [] };
  const visit = (folder: string, outer: [folder: string, rules: Ignore][]): void => {
    if (listing.files.length >= most) return;
    const entries = orNull(() => readdirSync(join(root, folder), { withFileTypes: true })) ?? [];
    const rules = [...outer];
    if (entries.some((entry) => entry.name === ".gitignore" && entry.isFile())) {
      const text = decodeText(readFileSync(join(root, folder, ".gitignore")));
      rules.push([folder, ignore({ ignorecase: false, allowRelativePaths: true }).add(text)]);
    }
    // As in git, the deepest file with a rule for the path decides.
    const isIgnored = (path: string): boolean =>
      rules.map(([base, rule]) => rule.test(path.slice(base.length))).findLast((said) => said.ignored || said.unignored)
        ?.ignored ?? false;
    for (const entry of entries) {
      const path = folder + entry.name;
      if (!entry.isDirectory()) {
        if (!isProductFile(path)) listing[isIgnored(path) ? "ignored" : "files"].push(path);
      } else if (!NEVER_LISTED.test(path) && !isIgnored(`${path}/`) && !isProductFolder(root, path))
        visit(`${path}/`, rules);
    }
  };
  visit("", []);
  return listing;
}
