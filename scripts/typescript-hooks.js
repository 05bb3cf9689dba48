// Lets a test import src/ as it is. Every test file is a process, and this starts in half the time that tsx takes.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";

const require = createRequire(import.meta.url);
const cache = new URL(`../.build/stripped/${require("esbuild/package.json").version}/`, import.meta.url);
const OPTIONS = {
  loader: "ts",
  target: "node20",
  supported: { "import-attributes": true },
  sourcemap: "inline",
  sourcesContent: false,
  tsconfigRaw: { compilerOptions: { verbatimModuleSyntax: true } },
};

/** The built-in modes get the public entry points from the source, as they do in the bundle. */
export function resolve(specifier, context, nextResolve) {
  const entry = /^cs-scientist\/(mode|evidence)$/.exec(specifier)?.[1];
  return nextResolve(entry ? new URL(`../src/${entry}/index.ts`, import.meta.url).href : specifier, context);
}

export async function load(url, context, nextLoad) {
  if (!url.startsWith("file:") || !new URL(url).pathname.endsWith(".ts")) return nextLoad(url, context);
  const source = readFileSync(new URL(url), "utf8");
  const options = { ...OPTIONS, sourcefile: url };
  const cached = new URL(createHash("sha256").update(JSON.stringify(options)).update(source).digest("hex"), cache);
  if (!existsSync(cached)) {
    const { code } = await require("esbuild").transform(source, options);
    // Test files run side by side, and none may read half an entry.
    const draft = new URL(`${cached}.${crypto.randomUUID()}`);
    mkdirSync(cache, { recursive: true });
    writeFileSync(draft, code);
    renameSync(draft, cached);
  }
  return { format: "module", source: readFileSync(cached), shortCircuit: true };
}
