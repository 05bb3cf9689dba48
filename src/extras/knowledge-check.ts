import { existsSync, statSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { readKnowledgeBase } from "../evidence/knowledge/file.ts";
import type { KnowledgeFinding } from "../evidence/knowledge/validate.ts";
import { refused } from "../protocol/fault.ts";
import { plural } from "../protocol/text.ts";
import { type Place, sessionDir } from "../store/project.ts";

const FILE = "knowledge_base.md";

export interface KnowledgeCheck {
  path: string;
  entries: number;
  findings: KnowledgeFinding[];
}

/** Checks a session's knowledge base, or the one at a path that starts at `cwd`. */
export function checkKnowledge(subject: Place | string, cwd: string): KnowledgeCheck {
  const path = typeof subject === "string" ? givenFile(subject, cwd) : sessionFile(subject, cwd);
  const { entries, findings } = readKnowledgeBase(path, cwd);
  return { path, entries: entries.length, findings };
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
