// Runs a user's mode.ts and the files that it imports. They come from its source, and never from the disk.
import { Console } from "node:console";
import { isBuiltin } from "node:module";
import { posix } from "node:path";
import { compileFunction } from "node:vm";
import { transform } from "sucrase";
import { ENTRY, type ModeSource } from "./folder.ts";
import { suggest } from "./nearest.ts";

const EVIDENCE = "cs-scientist/evidence";

/** Gives a function that runs mode.ts and returns its default export. */
export async function prepareModules({ files, folder }: ModeSource): Promise<() => unknown> {
  const api = await import("../mode/index.ts");
  const usesEvidence = [...files.values()].some((text) => text.includes(EVIDENCE));
  const supplied = new Map<string, object>([
    ["cs-scientist/mode", api],
    [EVIDENCE, usesEvidence ? await import("../evidence/index.ts") : {}],
    ["zod", { ...api.z, z: api.z, default: api.z }],
  ]);
  const modules = new Map<string, { exports: { default?: unknown } }>();

  const importFrom = (importer: string, specifier: string): unknown => {
    const entry = supplied.get(specifier);
    if (entry) return withKnownExports(specifier, { ...entry, __esModule: true });
    if (isBuiltin(specifier)) return process.getBuiltinModule(specifier);
    if (!/^\.\.?(?:\/|$)/.test(specifier))
      throw new Error(
        `It imports "${specifier}". A mode may import ${[...supplied.keys()].join(", ")}, node: modules and its own files.`,
      );
    const path = posix.join(posix.dirname(importer), specifier);
    const code = [...files.keys()].filter((file) => /\.(?:[cm]?[jt]s|json)$/.test(file));
    const guesses = [path, path.replace(/(?:\.js)?$/, ".ts"), `${path}.js`, posix.join(path, "index.ts")];
    const found = guesses.find((guess) => code.includes(guess));
    if (!found)
      throw new Error(`It imports "${specifier}", which is no code in the mode's folder. ${suggest(path, code)}`);
    const exports = load(found);
    return Object.hasOwn(Object(exports), "__esModule") ? withKnownExports(specifier, exports) : exports;
  };

  const load = (path: string): { default?: unknown } => {
    const known = modules.get(path);
    if (known) return known.exports;
    const module = { exports: {} };
    modules.set(path, module);
    const text = files.get(path) ?? "";
    const filename = `${folder}/${path}`;
    const body = javaScriptOf(path.endsWith(".json") ? `module.exports = ${text}` : text, filename);
    // What a mode prints must not mix with a command's JSON.
    const scope = { module, exports: module.exports, console: new Console(process.stderr) };
    compileFunction(body, ["require", ...Object.keys(scope)], { filename })(
      (specifier: string) => importFrom(path, specifier),
      ...Object.values(scope),
    );
    return module.exports;
  };
  return () => load(ENTRY).default;
}

/** Every line keeps its number. */
function javaScriptOf(text: string, filename: string): string {
  try {
    return transform(text, { transforms: ["typescript", "imports"], disableESTransforms: true }).code;
  } catch (error) {
    const { message, loc } = error as Error & { loc?: { line: number } };
    throw Object.assign(new SyntaxError(message.replace(/ \(\d+:\d+\)$/, "")), {
      stack: `${filename}:${loc?.line ?? 1}`,
    });
  }
}

/** A misspelt import would otherwise be undefined, and fail far from its cause or switch a check off. */
function withKnownExports(specifier: string, entry: object): object {
  return new Proxy(entry as Record<string | symbol, unknown>, {
    get(exports, name) {
      if (name in exports || typeof name === "symbol" || name === "then") return exports[name];
      throw new Error(
        `${specifier} does not export "${name}". ${suggest(
          name,
          Object.keys(entry).filter((key) => key !== "__esModule"),
        )}`,
      );
    },
  });
}
