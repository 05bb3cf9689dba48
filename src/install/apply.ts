import {
  accessSync,
  constants,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  rmdirSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { rename } from "../protocol/rename.ts";
import { jsonDocument } from "../protocol/text.ts";
import { type Manifest, PARTIAL, type Site } from "./manifest.ts";
import { type Change, changesNothing, type Plan } from "./plan.ts";
import type { RenderedFile } from "./target.ts";

/** Throws the system's error for the first folder that the plan could not change. */
export function checkWritable(plan: Plan): void {
  if (changesNothing(plan)) return;
  for (const path of [plan.site.manifestPath, ...plan.changes.map((change) => change.path)]) {
    let folder = dirname(join(plan.site.configDir, path));
    while (!existsSync(folder) && folder !== dirname(folder)) folder = dirname(folder);
    accessSync(folder, constants.W_OK);
  }
}

/**
 * Safe to kill at any point: the manifest claims every file before it is written, and a file appears whole or not
 * at all. So the next install finishes the job, and the next uninstall undoes it.
 */
export function apply(plan: Plan): void {
  if (changesNothing(plan)) return;
  checkWritable(plan);
  const { site, before, after, changes } = plan;
  const claim = bothOf(before, after);
  if (!claim) return;

  // Backups go first, because a damaged manifest is among them.
  for (const change of changes) if (change.kind === "back up") carryOut(site, change);
  putInPlace(site, { path: site.manifestPath, content: jsonDocument(claim) });
  for (const path of Object.keys(claim.files)) rmSync(join(site.configDir, path + PARTIAL), { force: true });
  for (const change of changes) if (change.kind !== "back up") carryOut(site, change);
  removeEmpty(site, claim.folders);

  if (after) {
    const folders = after.folders.filter((folder) => existsSync(join(site.configDir, folder)));
    putInPlace(site, { path: site.manifestPath, content: jsonDocument({ ...after, folders }) });
  } else {
    rmSync(join(site.configDir, site.manifestPath));
    removeEmpty(site, claim.folders);
  }
}

function bothOf(before: Manifest | null, after: Manifest | null): Manifest | null {
  const latest = after ?? before;
  if (!latest) return null;
  const files = { ...before?.files };
  for (const [path, hashes] of Object.entries(after?.files ?? {})) {
    const known = new Set([...(files[path] ?? []), ...hashes]);
    // Listed anew, to keep the writing order.
    delete files[path];
    files[path] = [...known];
  }
  return { ...latest, complete: false, files };
}

function carryOut(site: Site, change: Change): void {
  const path = join(site.configDir, change.path);
  if (change.kind === "write") putInPlace(site, change);
  else if (change.kind === "remove") rmSync(path, { force: true });
  else rename(path, join(site.configDir, change.to));
}

function putInPlace(site: Site, { path, content, executable }: RenderedFile): void {
  const full = join(site.configDir, path);
  mkdirSync(dirname(full), { recursive: true });
  writeFileSync(full + PARTIAL, content, { mode: executable ? 0o755 : 0o644 });
  rename(full + PARTIAL, full);
}

function removeEmpty(site: Site, folders: string[]): void {
  const deepestFirst = folders.map((folder) => join(site.configDir, folder)).sort((a, b) => b.length - a.length);
  for (const folder of deepestFirst) {
    const isFolder = lstatSync(folder, { throwIfNoEntry: false })?.isDirectory();
    if (isFolder && readdirSync(folder).length === 0) rmdirSync(folder);
  }
}
