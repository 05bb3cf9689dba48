// Made-up secrets. They are computed, so that no scanner takes this repository for a leak.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";

export function madeUp(length) {
  return createHash("sha512").update(String(length)).digest("base64").replace(/\W/g, "").slice(0, length);
}

export const TOKEN = `ghp_${madeUp(36)}`;

/** The files under a folder that hold any of these texts. */
export function filesHolding(folder, ...texts) {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((file) => texts.some((text) => readFileSync(file).includes(text)))
    .map((file) => relative(folder, file));
}
