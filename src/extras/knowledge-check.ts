import { existsSync, statSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { readUpTo } from "../evidence/read-up-to.ts";
import { badInput, refused } from "../protocol/fault.ts";
import { type Finding, readKnowledgeFile, validateKnowledge } from "../protocol/knowledge-file.ts";
import { decodeText, looksBinary, plural } from "../protocol/text.ts";
import { type Place, sessionDir } from "../store/project.ts";

const FILE = "knowledge_base.md";
const MOST_MEGABYTES = 16;

export interface KnowledgeCheck {
  path: string;
  entries: number;
  findings: Finding[];
}

/** Checks a session's knowledge base, or the one at a path that starts at `cwd`. */
export function checkKnowledge(subject: Place | string, cwd: string): KnowledgeCheck {
  const path = typeof subject === "string" ? givenFile(subject, cwd) : sessionFile(subject, cwd);
  const text = readText(path, cwd);
  const entries = readKnowledgeFile(text).length;
  // A new session's file has no entries yet; any other such file is probably the wrong one.
  if (entries === 0 && !/^#+ *(?:knowledge base|base de conocimiento)/im.test(text))
    throw badInput(`${path} has no knowledge base entries. They look like: - [FACT] claim — Source: title, year, URL`);
  return { path, entries, findings: validateKnowledge(text) };
}

export function knowledgeCheckText({ path, entries, findings }: KnowledgeCheck): string {
  const lines = findings.map(({ line, code, message }) => `${path}:${line}: ${code} ${message}`);
  const total = `${path}: ${entries} ${entries === 1 ? "entry" : "entries"}, ${plural(findings.length, "finding")}.`;
  return [...lines, total].join("\n");
}

function sessionFile(place: Place, cwd: string): string {
  const file = join(sessionDir(place), FILE);
  const path = relative(cwd, file);
  if (!existsSync(file)) throw refused(`${path} is missing. Rebuild it: cs-scientist repair --session ${place.id}`);
  return path;
}

function givenFile(given: string, cwd: string): string {
  const file = resolve(cwd, given);
  return existsSync(file) && statSync(file).isDirectory() ? join(given, FILE) : given;
}

function readText(path: string, cwd: string): string {
  const limit = MOST_MEGABYTES * 2 ** 20;
  const file = resolve(cwd, path);
  const bytes = readUpTo(file, limit);
  if (!bytes)
    throw badInput(`${path} ${existsSync(file) ? "is not a regular file" : "does not exist"}. Check the path.`);
  if (bytes.length > limit) throw badInput(`${path} is over ${MOST_MEGABYTES} MB. Split it and validate each part.`);
  const text = decodeText(bytes);
  if (looksBinary(text)) throw badInput(`${path} is binary, not text (UTF-16 needs a BOM). Give a Markdown file.`);
  return text;
}
