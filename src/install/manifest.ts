import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import * as z from "zod";
import { refused } from "../protocol/fault.ts";
import { parseJson } from "../protocol/or-null.ts";
import type { Machine, Target } from "./target.ts";

export const MANIFEST_FORMAT = 1;

/** The ending of a file while it is being written. No host loads one. */
export const PARTIAL = ".partial";

// Uninstall deletes the files named here, so none may lie outside the config folder.
const InnerPath = z.string().refine((path) => path.split("/").every((part) => /^(?!\.{0,2}$)[^\\:]+$/.test(part)));

const Manifest = z.object({
  format: z.literal(MANIFEST_FORMAT),
  version: z.string(),
  /** False from before the first change until after the last. */
  complete: z.boolean(),
  /** The hashes under which a file counts as ours: one, or the old and the new while it is being replaced. */
  files: z.record(InnerPath, z.array(z.string())),
  /** The folders that the installer made. "." is the config folder, and ".." its parent. */
  folders: z.array(z.string()),
  /** The saved workflows were asked for. `files` cannot tell: it also lists an edited one that was given up. */
  workflows: z.optional(z.literal(true)),
});
export type Manifest = z.infer<typeof Manifest>;

/** Where one host's install lives. Paths in a manifest or a plan are relative to `configDir`. */
export interface Site {
  configDir: string;
  manifestPath: string;
}

export function siteOf(target: Target, machine: Machine): Site {
  return { configDir: target.configDir(machine), manifestPath: `${target.ownDir}/install-manifest.json` };
}

export function hasManifest(site: Site): boolean {
  return ["", PARTIAL].some((ending) => existsSync(join(site.configDir, site.manifestPath + ending)));
}

export function readManifest(site: Site): Manifest | "missing" | "damaged" {
  if (!hasManifest(site)) return "missing";
  const path = join(site.configDir, site.manifestPath);
  if (!existsSync(path)) {
    // Killed while writing the first manifest: nothing else had been written yet.
    return { format: MANIFEST_FORMAT, version: "", complete: false, files: {}, folders: [dirname(site.manifestPath)] };
  }
  const value = parseJson<{ format?: unknown }>(readFileSync(path, "utf8"));
  if (typeof value?.format === "number" && value.format > MANIFEST_FORMAT) {
    throw refused(`${path} comes from a newer cs-scientist (format ${value.format}). Use that release or a later one.`);
  }
  return Manifest.safeParse(value).data ?? "damaged";
}

export function hasWorkflows(site: Site): boolean {
  const manifest = readManifest(site);
  return typeof manifest === "object" && manifest.workflows === true;
}
