// What the files around a local document show about it.
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join, relative, sep } from "node:path";
import { shortHash } from "../../protocol/hash.ts";
import { orNull } from "../../protocol/or-null.ts";
import { SESSIONS_FOLDER } from "../../protocol/paths.ts";
import { phrasesOf, sharedPhrases } from "./copies.ts";
import { isOwnOutput } from "./own-output.ts";

/** Where mdBook, GitBook, Sphinx, Jupyter Book and MkDocs list a work's chapters. */
const CONTENTS = ["SUMMARY.md", "_toc.yml", "mkdocs.yml", "index.rst", "index.rst.txt", "index.md"];
const PACK_PAGE =
  /[\\/](?:_agent[\\/][^\\/]+|deliverables[\\/](?:question-brief|domain-map|learning-path|exercises|checkpoints|application-plan|transfer-plan))\.md$/;
/** A shorter text could stand in another by chance. */
const TELLING_PHRASES = 100;
const LARGEST_BYTES = 2 ** 22;

const phrasesOfOutput = new Map<string, Uint32Array>();

/** The outermost table of contents that leads to `file`, or is it. */
export function contentsListing(file: string): string | undefined {
  const reached: string[] = [];
  for (const folder of foldersAbove(file)) {
    for (const contents of CONTENTS.map((name) => join(folder, name))) {
      const text = textOf(contents);
      // Any folder may have an index, also one of unrelated articles.
      if (!text || (basename(contents).startsWith("index") && !text.includes("toctree"))) continue;
      const listed = new Set(text.split(/[\s()<>"'#]+/).map(stemOf));
      const from = contents.endsWith("mkdocs.yml") ? join(folder, "docs") : folder;
      if (file === contents || [file, ...reached].some((each) => listed.has(stemOf(relative(from, each)))))
        reached.push(contents);
    }
  }
  const outermost = reached.at(-1);
  // It goes into the session's folder, which is no place for a path of this machine.
  return outermost && `${basename(outermost)} (${shortHash(outermost)})`;
}

/**
 * A study pack's plans carry no mark, nor do the pages of older packs. They are known by their names in a folder that
 * is a pack, or by comparing `text` with what the sessions of this project, and of the one around `file`, have accepted.
 */
export function repeatsOutput(text: string, file: string | null): boolean {
  const around = file ? foldersAbove(file) : [];
  if (file && PACK_PAGE.test(file) && existsSync(join(file, "../../_agent/learning-contract.md"))) return true;
  const outputs = [...new Set([...around, ...foldersAbove(join(process.cwd(), SESSIONS_FOLDER))])]
    .flatMap((folder) => entriesOf(join(folder, SESSIONS_FOLDER)))
    .flatMap((session) => entriesOf(join(session, "actions")))
    .flatMap((action) => entriesOf(join(action, "files")))
    .filter((path) => path.endsWith(".md"));
  if (outputs.length === 0) return false;
  const phrases = phrasesOf(text);
  return outputs.some((path) => {
    const output = phrasesOfOutput.get(path) ?? unmarkedPhrases(textOf(path));
    phrasesOfOutput.set(path, output);
    const size = output.length < TELLING_PHRASES ? Math.max(output.length, phrases.length) : output.length;
    return size > 0 && sharedPhrases(output, phrases) >= size / 2;
  });
}

/** A page with a mark is known by that. It may be mostly quotes, so their source would pass for a copy of it. */
function unmarkedPhrases(text: string): Uint32Array {
  return phrasesOf(isOwnOutput({ location: "", text }) ? "" : text);
}

function foldersAbove(path: string): string[] {
  const folder = dirname(path);
  return folder === path ? [] : [folder, ...foldersAbove(folder)];
}

function stemOf(path: string): string {
  return path.replaceAll(sep, "/").replace(/^\.?\/|(?:\.(?:md|rst|txt))+$/g, "");
}

/** What is missing or may not be read shows nothing. */
function entriesOf(folder: string): string[] {
  return (orNull(() => readdirSync(folder)) ?? []).map((name) => join(folder, name));
}

function textOf(path: string): string {
  const stats = orNull(() => statSync(path));
  return (stats?.isFile() && stats.size <= LARGEST_BYTES && orNull(() => readFileSync(path, "utf8"))) || "";
}
