// What code finds in the repository, for the brief.
import {
  gatherFacts,
  holdsCredential,
  languageOf,
  openRepository,
  type Repository,
  type RepositoryFacts,
} from "cs-scientist/evidence";
import { type Argument, badInput, codeSpan, oneLine, type Request } from "cs-scientist/mode";

export const MOST = { listed: 40, languages: 6, commands: 120, commandsOfFile: 25, commandLength: 200 };
const REMEDY = "Give one folder in quotes, or none for the whole project.";

/** A request may start with a folder, which has a slash in it. */
export function folderOf({ args, text }: Request): Argument {
  const path = /^[^\s/]*\/[^\s,]*/.exec(text.trim())?.[0] ?? ".";
  if (args && args.length > 1)
    throw badInput(`A guide covers one folder, and ${args.length} inputs were given. ${REMEDY}`);
  return args ? (args[0] ?? { text: ".", path: "." }) : { text: path, path };
}

export async function repositoryAt(root: string, { text, path }: Argument): Promise<Repository> {
  const repository = await openRepository(root, path);
  if (!repository) throw badInput(`"${text}" is not a folder (looked for ${path}). ${REMEDY}`);
  if (repository.files.length === 0)
    throw badInput(`${path === "." ? root : path} has no files to describe. Run this in a project's folder.`);
  return repository;
}

export function survey(repository: Repository, { path }: Argument): object {
  const { files } = repository;
  const facts = gatherFacts(repository);
  const first = (items: string[]): string => items.slice(0, MOST.listed).map(codeSpan).join(", ");
  return {
    folder: path === "." ? "the project root" : codeSpan(path),
    count: files.length,
    languages: languagesText(repository),
    top: first(files.filter((file) => !file.includes("/"))),
    folders: foldersText(files),
    entries: first(facts.entries),
    variables: first(facts.variables.map(({ name }) => name)),
    unreadable: first(facts.unreadable),
    unread: facts.unread,
    ...commandsShown(facts),
  };
}

export function languagesText({ files }: Repository): string {
  const main = tally(files.flatMap((path) => languageOf(path) ?? [])).slice(0, MOST.languages);
  return main.map(([name, count]) => `${name} ${count}`).join(", ");
}

/** The top folders, then the fullest of those just below them. */
function foldersText(files: string[]): string {
  const main = [/^[^/]+\//, /^[^/]+\/[^/]+\//]
    .flatMap((folder) => tally(files.flatMap((path) => folder.exec(path) ?? [])))
    .slice(0, MOST.listed)
    .sort(([a], [b]) => (a < b ? -1 : 1));
  return main.map(([name, count]) => `${codeSpan(name)} ${count}`).join(", ");
}

/** The commonest first. */
function tally(names: string[]): [name: string, count: number][] {
  const counts = new Map<string, number>();
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  return [...counts].sort(([, a], [, b]) => b - a);
}

function commandsShown({ read, commands }: RepositoryFacts): object {
  const fit = commands.filter(({ run }) => run.length <= MOST.commandLength && !holdsCredential(run));
  const shown = read
    .flatMap((path) => fit.filter(({ file }) => file === path).slice(0, MOST.commandsOfFile))
    .slice(0, MOST.commands);
  const sources = read.map((path) => ({
    file: codeSpan(path),
    commands: shown
      .filter(({ file }) => file === path)
      .map(({ run, body }) => ({ run: codeSpan(run), body: body && !holdsCredential(body) && oneLine(body, 80) })),
  }));
  return { sources, hidden: commands.length - shown.length };
}
