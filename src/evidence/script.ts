// What a script reads and prints, for a mode that runs one which a model wrote.
import { readFileSync } from "node:fs";
import { join, posix } from "node:path";
import type { CommandRun } from "../protocol/command.ts";
import { hashOf } from "../protocol/hash.ts";
import { orNull } from "../protocol/or-null.ts";
import { decodeText } from "../protocol/text.ts";
import { isSecret } from "./project/secrets.ts";

/** A mode's context is one. */
interface Project {
  exists(path: string): boolean;
  bytes(path: string): Uint8Array | null;
}

/** A project file's hash, by its path. */
export type Inputs = Record<string, string>;

const MOST_FILES = 200;
const CODE = /\.(?:[cm]?[jt]sx?|py|rb|sh|bash|pl|r|jl|lua|php)$/i;
const ENDINGS = ["", ".js", ".mjs", ".cjs", ".ts", ".py", ".rb", "/index.js", "/index.ts", "/__init__.py"];
const ELSEWHERE = /^\.\.(?:\/|$)|(?:^|\/)(?:\.cs-scientist|\.git|node_modules)\//;
const PYTHON_IMPORT = /^[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]+(\([\w\s,]+\)|[\w., \t]+)/gm;

/** The project files that a script names, and those that they name in turn. A path that it computes is not found. */
export function scriptInputs(project: Project, path: string, code: string): Inputs {
  const inputs = new Map<string, string>();
  const tried = new Set<string>();
  const unread = [{ path, code }];
  for (const from of unread) {
    for (const named of pathsIn(from.code, posix.dirname(from.path))) {
      if (tried.has(named) || inputs.size === MOST_FILES) continue;
      tried.add(named);
      const bytes = ELSEWHERE.test(named) || isSecret(named) ? null : readable(project, named);
      if (!bytes) continue;
      inputs.set(named, hashOf(bytes));
      if (CODE.test(named)) unread.push({ path: named, code: decodeText(Buffer.from(bytes)) });
    }
  }
  return Object.fromEntries(inputs);
}

export function changedInputs(before: Inputs, now: Inputs): string[] {
  return Object.keys({ ...before, ...now }).filter((path) => before[path] !== now[path]);
}

/** Reads the file again, where a context gives it as it first saw it. Null if it cannot be read. */
export function hashOnDisk(root: string, path: string): string | null {
  return orNull(() => hashOf(readFileSync(join(root, path))));
}

export function outputOf({ outputFile }: CommandRun): string {
  return decodeText(readFileSync(outputFile));
}

function pathsIn(code: string, folder: string): string[] {
  // A path is often given in pieces, as in join(root, "lib", "pack.js").
  const texts = [code, code.replace(/["']\s*[,/]\s*["']/g, "/")];
  const quoted = texts.flatMap((text) => [...text.matchAll(/(["'`])([^"'`\n]{1,200})\1/g)].map(([, , inner]) => inner));
  const bare = code.split(/[\s"'`=,;()[\]{}&|<>$]+/).filter((word) => word.length < 200 && /\w[./]\w/.test(word));
  const modules = [...code.matchAll(PYTHON_IMPORT)].flatMap(([, from = "", names = ""]) =>
    ["", ...(names.match(/[\w.]+/g) ?? [])].map((name) =>
      `${from}/${name}`.replaceAll(".", "/").replace(/^\/+|\/$/g, ""),
    ),
  );
  const written = [...new Set([...quoted, ...modules])].flatMap((name) =>
    name ? ENDINGS.map((end) => name + end) : [],
  );
  return [...written, ...new Set(bare)].flatMap((name) =>
    // Where the project lies is not known here, so any tail of an absolute path may be one of its files.
    name.startsWith("/")
      ? name.split("/").map((_, at, parts) => posix.join(".", ...parts.slice(at)))
      : [posix.normalize(name), posix.join(folder, name)],
  );
}

function readable(project: Project, path: string): Uint8Array | null {
  return orNull(() => (project.exists(path) ? project.bytes(path) : null));
}
