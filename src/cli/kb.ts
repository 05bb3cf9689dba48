import { existsSync, statSync } from "node:fs";
import { join, relative } from "node:path";
import { badInput, EXIT, refused } from "../protocol/fault.ts";
import { readKnowledgeFile, validateKnowledge } from "../protocol/knowledge-file.ts";
import { decodeText, looksBinary, plural } from "../protocol/text.ts";
import { readUpTo } from "../runtime/world.ts";
import { sessionDir } from "../store/project.ts";
import { placeOf, type SessionOptions } from "./options.ts";
import { print } from "./output.ts";

const FILE = "knowledge_base.md";
const MOST_MEGABYTES = 16;

export function kbCommand(verb: string, given: string | undefined, options: SessionOptions): number {
  if (verb !== "validate") throw badInput(`"${verb}" is not a kb command. Use: cs-scientist kb validate [PATH]`);
  if (given !== undefined && options.session !== undefined)
    throw badInput("Both a path and --session were given. Give one of them.");
  const path = given === undefined ? sessionFile(options) : givenFile(given);
  const text = readText(path);
  const entries = readKnowledgeFile(text).length;
  // A new session's file has no entries yet; any other such file is probably the wrong one.
  if (entries === 0 && !/^#+ *(?:knowledge base|base de conocimiento)/im.test(text))
    throw badInput(`${path} has no knowledge base entries. They look like: - [FACT] claim — Source: title, year, URL`);
  const findings = validateKnowledge(text);
  const lines = findings.map(({ line, code, message }) => `${path}:${line}: ${code} ${message}`);
  const total = `${path}: ${entries} ${entries === 1 ? "entry" : "entries"}, ${plural(findings.length, "finding")}.`;
  print(options, { path, entries, findings }, [...lines, total].join("\n"));
  return findings.length > 0 ? EXIT.refused : EXIT.done;
}

function sessionFile(options: SessionOptions): string {
  const place = placeOf(options);
  const path = relative(process.cwd(), join(sessionDir(place), FILE));
  if (!existsSync(path)) throw refused(`${path} is missing. Rebuild it: cs-scientist repair --session ${place.id}`);
  return path;
}

function givenFile(given: string): string {
  return existsSync(given) && statSync(given).isDirectory() ? join(given, FILE) : given;
}

function readText(path: string): string {
  const limit = MOST_MEGABYTES * 2 ** 20;
  const bytes = readUpTo(path, limit);
  if (!bytes)
    throw badInput(`${path} ${existsSync(path) ? "is not a regular file" : "does not exist"}. Check the path.`);
  if (bytes.length > limit) throw badInput(`${path} is over ${MOST_MEGABYTES} MB. Split it and validate each part.`);
  const text = decodeText(bytes);
  if (looksBinary(text)) throw badInput(`${path} is binary, not text. Give a Markdown file.`);
  return text;
}
