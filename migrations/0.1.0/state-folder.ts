// 0.1.0 named a project's folder in the user's state for its path as it was typed.
import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { errorCode } from "../../src/protocol/fault.ts";
import { rename } from "../../src/protocol/rename.ts";

/** Moves what was kept under another spelling of `real` into its folder. What both folders hold stays in both. */
export function gatherStateFolders(root: string, real: string, folderOf: (path: string) => string): void {
  // Some editors type the drive in lower case.
  for (const typed of new Set([root, real.replace(/^[A-Z]:/, (drive) => drive.toLowerCase())])) {
    if (typed !== real) moveInto(folderOf(real), folderOf(typed));
  }
}

function moveInto(folder: string, earlier: string): void {
  for (const name of existsSync(earlier) ? readdirSync(earlier) : []) {
    if (existsSync(join(folder, name))) continue;
    mkdirSync(folder, { recursive: true });
    try {
      rename(join(earlier, name), join(folder, name));
    } catch (error) {
      // Another process has moved it.
      if (errorCode(error) !== "ENOENT") throw error;
    }
  }
}
