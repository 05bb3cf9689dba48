// The person's consent to a mode's code. It is kept outside the project, so that a repository cannot give its own.
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Graph } from "../protocol/graph.ts";
import { readJsonIfSound, writeWhole } from "./files.ts";
import { projectStateFile, userStateDir } from "./user-state.ts";
import { homeOf } from "./worktrees.ts";

/** Consent to a project's mode holds in that project. With a null `root` it is to the user's own, and holds in all. */
export interface TrustScope {
  name: string;
  root: string | null;
}

/** The version that was trusted last. */
export interface LastTrusted {
  /** Each file's hash, by path. */
  files: Record<string, string>;
  /** Absent until a version has loaded. */
  about?: Omit<Graph, "steps">;
}

export function isTrusted(scope: TrustScope, hash: string): boolean {
  return existsSync(join(folderOf(scope), hash));
}

/** Earlier versions stay trusted, since sessions may still run them. */
export function trust(scope: TrustScope, hash: string, last: LastTrusted): void {
  trustCopy(scope, hash);
  writeWhole(join(folderOf(scope), "last.json"), JSON.stringify(last));
}

/** For a version that only a session has. */
export function trustCopy(scope: TrustScope, hash: string): void {
  writeWhole(join(folderOf(scope), hash), "");
}

export function lastTrusted(scope: TrustScope): LastTrusted | null {
  return readJsonIfSound<LastTrusted>(join(folderOf(scope), "last.json"));
}

/** Says whether any version was trusted. */
export function distrust(scope: TrustScope): boolean {
  const had = existsSync(folderOf(scope));
  rmSync(folderOf(scope), { recursive: true, force: true });
  return had;
}

function folderOf({ name, root }: TrustScope): string {
  return join(root ? projectStateFile(homeOf(root), "trusted-modes") : join(userStateDir(), "trusted-modes"), name);
}
