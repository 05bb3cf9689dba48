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

export function languageOf(path: string): string | undefined {
  return LANGUAGES.get(posix.extname(path).toLowerCase());
}
