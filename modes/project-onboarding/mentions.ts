import {
  codeIn,
  languageOf,
  type Repository,
  type RepositoryFacts,
  startsWithTool,
  textsIn,
} from "cs-scientist/evidence";
import type { Draft } from "./draft.ts";
import { lineOf, spells, tidyPath } from "./trace.ts";

/** Paths that do not exist, and commands in the draft's sentences that the project does not have. */
export function mentionProblems(repository: Repository, facts: RepositoryFacts, draft: Draft): string[] {
  const steps = [...draft.setup, ...draft.everyday];
  const paths = [
    ...[...draft.map, ...draft.reading, ...draft.conventions].map(({ path }) => path),
    ...steps.flatMap(({ folder }) => folder || []),
  ];
  const sources = [...steps, ...draft.settings].flatMap(({ source }) => source || []);
  const scripts = steps.flatMap(({ run }) => run.split(/\s+/)).filter((word) => repository.has(tidyPath(word)));
  const named = [...new Set([...facts.read, ".gitignore", ...[...paths, ...sources, ...scripts].map(tidyPath)])];
  const isQuoted = (code: string): boolean => named.some((file) => lineOf(repository, file, code) !== null);
  const sentences = textsIn({ ...draft, setup: null, everyday: null }).concat(steps.map(({ purpose }) => purpose));
  const mentions = [...new Set(sentences.flatMap(codeIn))].flatMap((code) => {
    if (startsWithTool(code) && code.includes(" ")) {
      const isVersion = /^\S+ +[<>=^~v]*\d[\d.x+]*$/.test(code);
      return isVersion || facts.commands.some((command) => spells(command, code)) || isQuoted(code)
        ? []
        : `The text has the command \`${code}\`, which is in none of the files that the draft names. Remove it, or list it as a command with its source.`;
    }
    return !readsAsPath(repository, code) || namesFile(repository, code) || isQuoted(code)
      ? []
      : `The text names \`${code}\`, which does not exist. Correct it; describe a file that is yet to be made in words.`;
  });
  return [
    ...[...new Set(paths)]
      .filter((path) => !repository.exists(tidyPath(path)))
      .map(
        (path) =>
          `${path} does not exist in the folder that the guide covers. Give one real path, relative to that folder.`,
      ),
    ...mentions,
  ];
}

/** Not a route, a media type, a pattern such as skills/NAME/x.md, or a product such as Node.js. */
function readsAsPath(repository: Repository, code: string): boolean {
  if (!/^[\p{L}\d_.][\p{L}\d_./-]*$/u.test(code) || /\b[A-Z]{2,}(?:\/|\.(?!md$))|^[A-Z]\w*\.js$/.test(code))
    return false;
  const [top = "", ...rest] = tidyPath(code).split("/");
  return Boolean(languageOf(code)) || (rest.length > 0 && repository.exists(top));
}

/** A sentence about a folder may name its files without it. */
function namesFile(repository: Repository, code: string): boolean {
  const end = `/${tidyPath(code)}/`;
  return repository.exists(tidyPath(code)) || repository.files.some((path) => `/${path}/`.includes(end));
}
