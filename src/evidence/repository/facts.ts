import { posix } from "node:path";
import { parseEnv } from "node:util";
import { orNull } from "../../protocol/or-null.ts";
import { languageOf } from "./languages.ts";
import { readCargo, readGoModule, readPackage, readPyproject, readRequirements } from "./manifests.ts";
import type { Command, Reader } from "./reader.ts";
import { readCompose, readEnvExample, readGuide, readJustfile, readMakefile, readPipeline } from "./recipes.ts";
import type { Repository } from "./repository.ts";

const MOST_READ = 60;
const ENV_EXAMPLE = /(?:^|\/)\.?env(?:\.[\w-]+)?\.(?:example|sample|template)$/;
const NOT_OURS = /(?:^|\/)(?:_*fixtures_*|testdata|vendor|third_party|node_modules)\//;
const ENTRY =
  /^(?:(?:src|app|bin|lib)\/)?(?:[\w-]+\/)?(?:main|__main__|manage)\.\w+$|^(?:src\/)?(?:index|app|server|cli|lib)\.\w+$/;
const READERS: [RegExp, Reader][] = [
  [/(?:^|\/)package\.json$/, readPackage],
  [/(?:^|\/)pyproject\.toml$/, readPyproject],
  [/(?:^|\/)requirements[\w-]*\.txt$/, readRequirements],
  [/(?:^|\/)Cargo\.toml$/, readCargo],
  [/(?:^|\/)go\.mod$/, readGoModule],
  [/(?:^|\/)(?:GNUm|M|m)akefile$/, readMakefile],
  [/(?:^|\/)\.?justfile$/i, readJustfile],
  [/(?:^|\/)(?:docker-)?compose\.ya?ml$/, readCompose],
  [ENV_EXAMPLE, readEnvExample],
  [/^(?:\.github\/workflows\/[^/]+|\.gitlab-ci|\.circleci\/config|\.travis)\.ya?ml$/, readPipeline],
  [
    /^(?:docs\/|\.github\/)?(?:readme|contributing|development|hacking|install)(?:\.(?:md|markdown|rst|txt))?$/i,
    readGuide,
  ],
];

export interface KnownCommand extends Command {
  file: string;
  /** Where it runs. Null for a quoted one, whose file does not settle that. */
  folder: string | null;
}

export interface RepositoryFacts {
  /** The files that the rest comes from. */
  read: string[];
  unreadable: string[];
  /** How many more there were, past the limit. */
  unread: number;
  commands: KnownCommand[];
  entries: string[];
  needs: { text: string; file: string }[];
  /** Names only: even an example file can hold a real value. */
  variables: { name: string; file: string }[];
}

export function gatherFacts(repository: Repository): RepositoryFacts {
  const telling = repository.files.flatMap((path) => {
    const reader = READERS.find(([pattern]) => pattern.test(path))?.[1];
    return reader && !NOT_OURS.test(path) && repository.has(path) ? { path, reader } : [];
  });
  const unread = Math.max(0, telling.length - MOST_READ);
  const facts: RepositoryFacts = {
    read: [],
    unreadable: [],
    unread,
    commands: [],
    entries: [],
    needs: [],
    variables: [],
  };
  for (const { path, reader } of telling.slice(0, MOST_READ)) {
    const text = repository.read(path);
    const folder = posix.dirname(path);
    // The parser's message is left out, since it would quote the file.
    const found = text === null ? null : orNull(() => reader({ path, folder, text, repository }));
    facts[found ? "read" : "unreadable"].push(path);
    if (!found) continue;
    for (const command of new Map(found.commands.map((each) => [each.run, each])).values())
      facts.commands.push({ ...command, file: path, folder: command.origin === "quoted" ? null : folder });
    facts.entries.push(...(found.entries ?? []).map((entry) => posix.join(folder, entry)));
    if (folder === ".") facts.needs.push(...(found.needs ?? []).map((need) => ({ text: need, file: path })));
    if (ENV_EXAMPLE.test(path)) facts.variables.push(...namesIn(text ?? "").map((name) => ({ name, file: path })));
  }
  const usual = repository.files.filter((path) => ENTRY.test(path) && languageOf(path));
  facts.entries = [...new Set([...facts.entries, ...usual])].filter(repository.has);
  return facts;
}

function namesIn(example: string): string[] {
  const names = Object.keys(parseEnv(example.replace(/^# ?(?=[A-Z][A-Z\d_]*=)/gm, "")));
  return names.filter((name) => /^[A-Za-z_]\w*$/.test(name));
}
