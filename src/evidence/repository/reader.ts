import type { Repository } from "./repository.ts";

export interface Command {
  run: string;
  /** Defined by the file, standard for a project that has such a file, or quoted from it. */
  origin: "defined" | "standard" | "quoted";
  /** What a script expands to. */
  body?: string;
  /** Other spellings that the tool takes for the same command. */
  aliases?: string[];
}

/** What one file tells. Paths in `entries` start at its folder. */
export interface FileFacts {
  commands: Command[];
  entries?: string[];
  /** Tool versions that it asks for. */
  needs?: string[];
}

export interface ProjectFile {
  path: string;
  folder: string;
  text: string;
  repository: Repository;
}

/** It may throw on a file that does not parse. */
export type Reader = (file: ProjectFile) => FileFacts;

export const defined = (run: string): Command => ({ run, origin: "defined" });
export const standard = (run: string): Command => ({ run, origin: "standard" });
export const quoted = (run: string): Command => ({ run, origin: "quoted" });

/** The table at a path in parsed data; an empty one where the data has another shape. */
export function tableAt(data: unknown, ...keys: string[]): Record<string, unknown> {
  const table = typeof data === "object" && data !== null ? (data as Record<string, unknown>) : {};
  const [key, ...rest] = keys;
  return key === undefined ? table : tableAt(table[key], ...rest);
}

/** A name that can stand in a command line unquoted. */
export function isPlainName(name: string): boolean {
  return /^[\p{L}\d][\p{L}\d_:./@+-]*$/u.test(name);
}

export function namesAt(data: unknown, ...keys: string[]): string[] {
  return Object.keys(tableAt(data, ...keys)).filter(isPlainName);
}
