import { existsSync, lstatSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { refused } from "../protocol/fault.ts";
import { hashOf } from "../protocol/hash.ts";
import { MANIFEST_FORMAT, type Manifest, readManifest, type Site } from "./manifest.ts";
import type { RenderedFile } from "./target.ts";

export type Change =
  ({ kind: "write" } & RenderedFile) | { kind: "remove"; path: string } | { kind: "back up"; path: string; to: string };

export interface Kept {
  path: string;
  /** "edited": we wrote it and it has changed since. "foreign": we never wrote it. */
  reason: "edited" | "foreign";
}

/** Everything an install or uninstall will do, decided before anything is touched. */
export interface Plan {
  site: Site;
  changes: Change[];
  kept: Kept[];
  before: Manifest | null;
  /** Null once uninstalled. */
  after: Manifest | null;
}

export function planInstall(
  site: Site,
  files: RenderedFile[],
  version: string,
  force: boolean,
  workflows = false,
): Plan {
  const found = readManifest(site);
  if (found === "damaged" && !force) throw damaged(site);
  const after: Manifest = { format: MANIFEST_FORMAT, version, complete: true, files: {}, folders: [] };
  if (workflows) after.workflows = true;
  const plan: Plan = { site, changes: [], kept: [], before: typeof found === "string" ? null : found, after };
  if (found === "damaged") plan.changes.push(backUp(site, site.manifestPath));

  for (const file of files) {
    if (!isInPlace(site, file)) {
      if (!clear(plan, file.path, force)) continue;
      plan.changes.push({ kind: "write", ...file });
    }
    after.files[file.path] = [hashOf(file.content)];
  }
  const wanted = new Set(files.map(({ path }) => path));
  planRemovals(plan, (path) => !wanted.has(path), force);
  // An edited file stays listed, so that it is named again next time and is ours again once the edit is undone.
  for (const { path } of plan.kept) {
    const hashes = plan.before?.files[path];
    if (hashes) after.files[path] = hashes;
  }
  const made = [site.manifestPath, ...wanted].flatMap((path) => missingFolders(site, path));
  after.folders = [...new Set([...(plan.before?.folders ?? []), ...made])].sort();
  // Back to writing order, which an uninstall reverses.
  const order = [...wanted];
  after.files = Object.fromEntries(Object.entries(after.files).sort(([a], [b]) => order.indexOf(a) - order.indexOf(b)));
  return plan;
}

export function planUninstall(site: Site, force: boolean): Plan {
  const found = readManifest(site);
  if (found === "damaged") throw damaged(site);
  const plan: Plan = { site, changes: [], kept: [], before: found === "missing" ? null : found, after: null };
  planRemovals(plan, () => true, force);
  return plan;
}

export function changesNothing({ changes, before, after }: Plan): boolean {
  return changes.length === 0 && JSON.stringify(before) === JSON.stringify(after);
}

function planRemovals(plan: Plan, isObsolete: (path: string) => boolean, force: boolean): void {
  const listed = Object.keys(plan.before?.files ?? {});
  for (const path of listed.filter(isObsolete).reverse()) {
    const standing = standingOf(plan, path);
    if (standing === "ours") plan.changes.push({ kind: "remove", path });
    else clear(plan, path, force);
  }
}

/** Whether a path may be taken. What the user has there is backed up under `force`, and otherwise kept. */
function clear(plan: Plan, path: string, force: boolean): boolean {
  const standing = standingOf(plan, path);
  if (standing === "absent" || standing === "ours") return true;
  if (force) plan.changes.push(backUp(plan.site, path));
  else plan.kept.push({ path, reason: standing });
  return force;
}

function standingOf({ site, before }: Plan, path: string): "absent" | "ours" | Kept["reason"] {
  const stats = statsOf(site, path);
  if (!stats) return "absent";
  const hashes = before?.files[path];
  if (!hashes) return "foreign";
  return stats.isFile() && hashes.includes(hashOf(readFileSync(join(site.configDir, path)))) ? "ours" : "edited";
}

function isInPlace(site: Site, { path, content, executable }: RenderedFile): boolean {
  const stats = statsOf(site, path);
  if (!stats?.isFile()) return false;
  if (executable && process.platform !== "win32" && (stats.mode & 0o100) === 0) return false;
  return readFileSync(join(site.configDir, path)).equals(Buffer.from(content));
}

function backUp(site: Site, path: string): Change {
  let to = `${path}.bak`;
  for (let count = 2; statsOf(site, to); count++) to = `${path}.bak${count}`;
  return { kind: "back up", path, to };
}

function missingFolders(site: Site, path: string): string[] {
  const missing: string[] = [];
  let folder = dirname(join(site.configDir, path));
  for (; !existsSync(folder) && folder !== dirname(folder); folder = dirname(folder)) {
    if (lstatSync(folder, { throwIfNoEntry: false })) {
      throw refused(`${folder} is a link to a folder that does not exist. Restore that folder or remove the link.`);
    }
    missing.push(relative(site.configDir, folder).replaceAll("\\", "/") || ".");
  }
  return missing;
}

function statsOf(site: Site, path: string) {
  return lstatSync(join(site.configDir, path), { throwIfNoEntry: false });
}

function damaged(site: Site): Error {
  return refused(
    `${join(site.configDir, site.manifestPath)} is damaged, so our files cannot be told from yours. ` +
      "`cs-scientist install --force` writes a new one and backs up whatever differs.",
  );
}
