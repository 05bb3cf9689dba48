import { accessSync, constants, type Dirent, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { errorCode } from "../../protocol/fault.ts";
import { orNull } from "../../protocol/or-null.ts";
import type { RawDocument } from "./document.ts";
import { SourceUnavailable, tooLarge, Unreadable } from "./unavailable.ts";

const DOCUMENT = /(?:\.(?:pdf|x?html?|md|markdown|mdx|txt|text|rst|adoc|org|tex)|^readme)$/i;

function explain(error: unknown): string {
  const code = errorCode(error);
  if (code === "ENOENT" || code === "ENOTDIR")
    return "there is no such file. Check the path; a URL starts with https://.";
  if (code === "EACCES" || code === "EPERM") return "you may not read it. Check its permissions.";
  return `it cannot be read (${code ?? String(error)}). Check the path.`;
}

export function readLocal(path: string, maxBytes: number): RawDocument {
  try {
    const stats = statSync(path);
    if (stats.isDirectory()) {
      // A folder that may not be listed is reported as that.
      accessSync(path, constants.R_OK);
      throw new Unreadable("it is a folder. Name a file in it.");
    }
    // Reading a pipe or a device might never end.
    if (!stats.isFile()) throw new Unreadable("it is not a regular file. Save its content to a file and give that.");
    if (stats.size > maxBytes) throw tooLarge(maxBytes);
    return { bytes: readFileSync(path), name: basename(path), contentType: null, finalUrl: null };
  } catch (error) {
    throw error instanceof Unreadable ? error : new Unreadable(explain(error));
  }
}

/** The documents below a folder, in natural order. Links are not followed: they could lead out of what was given. */
export function listFolder(path: string): string[] {
  try {
    return documentsIn(path, readdirSync(path, { withFileTypes: true }));
  } catch (error) {
    throw new SourceUnavailable(path, explain(error));
  }
}

function documentsIn(folder: string, entries: Dirent[]): string[] {
  return entries
    .filter(({ name }) => !/^(?:\.|node_modules$|__MACOSX$)/.test(name))
    .sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }))
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      if (!entry.isDirectory()) return entry.isFile() && DOCUMENT.test(entry.name) ? [path] : [];
      // A closed folder is listed as it is, so that it is reported as unreadable while the rest is used.
      return orNull(() => documentsIn(path, readdirSync(path, { withFileTypes: true }))) ?? [path];
    });
}
