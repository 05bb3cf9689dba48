import { posix } from "node:path";

const LANGUAGES = new Map<string, string>(
  Object.entries({
    TypeScript: "ts tsx mts cts",
    JavaScript: "js jsx mjs cjs",
    Python: "py",
    Go: "go",
    Rust: "rs",
    Java: "java",
    Kotlin: "kt",
    Scala: "scala",
    C: "c",
    "C++": "cc cpp cxx hpp",
    "C#": "cs",
    Ruby: "rb",
    PHP: "php",
    Swift: "swift",
    Dart: "dart",
    Elixir: "ex exs",
    Haskell: "hs",
    Lua: "lua",
    R: "r",
    Julia: "jl",
    Shell: "sh",
    SQL: "sql",
    Vue: "vue",
    Svelte: "svelte",
    Terraform: "tf",
  }).flatMap(([language, endings]) => endings.split(" ").map((ending) => [`.${ending}`, language] as const)),
);

export interface Tally {
  name: string;
  count: number;
}

export function languageOf(path: string): string | undefined {
  return LANGUAGES.get(posix.extname(path).toLowerCase());
}

export function languagesOf(files: string[]): Tally[] {
  return tally(files.flatMap((path) => languageOf(path) ?? [])).slice(0, 6);
}

/** The top folders, then the fullest of those just below them. */
export function foldersOf(files: string[], most: number): Tally[] {
  const atDepth = (depth: number): Tally[] =>
    tally(
      files
        .map((path) => path.split("/"))
        .flatMap((parts) => (parts.length > depth ? `${parts.slice(0, depth).join("/")}/` : [])),
    );
  return [...atDepth(1), ...atDepth(2)].slice(0, most).sort((a, b) => (a.name < b.name ? -1 : 1));
}

function tally(names: string[]): Tally[] {
  const counts = new Map<string, number>();
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  return [...counts].map(([name, count]) => ({ name, count })).sort((a, b) => b.count - a.count);
}
