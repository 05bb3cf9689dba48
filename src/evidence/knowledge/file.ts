import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { badInput } from "../../protocol/fault.ts";
import { decodeText, looksBinary } from "../../protocol/text.ts";
import { readUpTo } from "../read-up-to.ts";
import { type KnowledgeLine, readKnowledgeFile } from "./entries.ts";
import { type KnowledgeFinding, validateKnowledge } from "./validate.ts";

const MOST_MEGABYTES = 16;

/** A knowledge base's entries and its faults. A relative `path` starts at `cwd`. */
export function readKnowledgeBase(
  path: string,
  cwd: string,
): { text: string; entries: KnowledgeLine[]; findings: KnowledgeFinding[] } {
  const text = readText(path, cwd);
  const entries = readKnowledgeFile(text);
  // A new session's file has no entries yet; any other such file is probably the wrong one.
  if (entries.length === 0 && !/^#+ *(?:knowledge base|base de conocimiento)/im.test(text))
    throw badInput(`${path} has no knowledge base entries. They look like: - [FACT] claim — Source: title, year, URL`);
  return { text, entries, findings: validateKnowledge(text) };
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
