import { orNull } from "../../protocol/or-null.ts";
import type { TextEdit } from "../project/diff.ts";
import { isManifest } from "../project/file-kinds.ts";
import { nameOf } from "../project/paths.ts";
import { type Entry, makeSettings, testScripts } from "./scripts.ts";
import { endOf, scriptTokens } from "./tokens.ts";

/** Test settings by name, each in a form that layout and the order of keys do not alter. */
export type Settings = Map<string, string>;

/** The name of the one setting of a file that is not divided. */
export const WHOLE_FILE = "";

const PACKAGE = /^(?:jest|mocha|ava|tap|vitest|c8|nyc)(?:\.|$)/;
const PYPROJECT =
  /^tool\.(?:pytest|coverage)\.|^tool\.tox\.(?!.*deps$)|^tool\..*\.(?:scripts|tasks)\.test|^project\.entry-points\.pytest11\./;
const CARGO =
  /^(?:test\.|profile\.test\.|package\.autotests$|lib\.(?:test|doctest|harness)$|bin\..*\.(?:test|harness)$|workspace\.(?:default-members|exclude)$)/;
const CARGO_CONFIG = /^(?:alias\.|env\.RUST_TEST|target\..*\.runner$|build\.rustc)|\.rust(?:doc)?flags$/;
const INI = /^(?:(?:tool:)?pytest|coverage:\w+|testenv[^.]*)\.(?!deps$|extras$)|^aliases\.test$/;

/** Null for a manifest that cannot be parsed. */
export async function settingsOf(path: string, text: string, commands: string[]): Promise<Settings | null> {
  if (text.trim() === "" && isManifest(path)) return new Map();
  const entries = await entriesOf(path, text, commands);
  return entries && new Map(entries);
}

/** The names of the settings that an edit changed. A version that is not kept or cannot be parsed has no settings. */
export async function compareSettings(
  { path, old = "", now = "" }: TextEdit,
  commands: string[],
): Promise<{ before: Settings; after: Settings | null; names: string[] }> {
  const before: Settings = (await settingsOf(path, old, commands)) ?? new Map();
  const after = await settingsOf(path, now, commands);
  const names = [...new Set([...before.keys(), ...(after?.keys() ?? [])])];
  return { before, after, names: names.filter((name) => before.get(name) !== after?.get(name)) };
}

/** A new script such as test:watch runs only if something calls it, and then the caller has changed. */
export function isSpare(name: string, before: Settings, commands: string[]): boolean {
  return (
    !before.has(name) &&
    /^(?:scripts|targets)\.tests?[:_-]/.test(name) &&
    ![...before.values(), ...commands].some(
      (body) => /test\S*\*/.test(body) || body.includes(name.replace(/^\w+\./, "")),
    )
  );
}

async function entriesOf(path: string, text: string, commands: string[]): Promise<Entry[] | null> {
  const name = nameOf(path);
  const only = (pattern: RegExp, entries: Entry[]): Entry[] => entries.filter(([key]) => pattern.test(key));
  if (!isManifest(path)) return [[WHOLE_FILE, text]];
  if (name === ".npmrc") return iniEntries(text.replace(/^[ \t]+/gm, ""));
  if (name === "setup.cfg" || name === "tox.ini") return only(INI, iniEntries(text));
  if (name.startsWith("vite.")) return viteEntries(text);
  if (/makefile$|\.mk$/i.test(name)) return makeSettings(text, commands, name.endsWith(".mk"));
  const parse: (text: string) => unknown = name === "package.json" ? JSON.parse : (await import("smol-toml")).parse;
  const entries = orNull(() => flatten(parse(text), ""));
  if (!entries) return null;
  if (name === "pyproject.toml") return only(PYPROJECT, entries);
  if (name !== "package.json") return only(name === "Cargo.toml" ? CARGO : CARGO_CONFIG, entries);
  const scripts = only(/^scripts\./, entries).map(([key, body]) => [key.slice("scripts.".length), body]);
  const tests = testScripts(Object.fromEntries(scripts), commands);
  return [...tests.map(([key, body]): Entry => [`scripts.${key}`, body]), ...only(PACKAGE, entries)];
}

function flatten(value: unknown, name: string): Entry[] {
  if (typeof value !== "object" || value === null) return [[name, String(value)]];
  if (Array.isArray(value) && value.every((item) => typeof item !== "object")) return [[name, JSON.stringify(value)]];
  // Cargo's targets go by their names, so that a new one does not renumber the rest.
  return Object.entries(value).flatMap(([key, item]) => {
    const own = Array.isArray(value) && typeof item?.name === "string" ? item.name : key;
    return flatten(item, name ? `${name}.${own}` : own);
  });
}

function iniEntries(text: string): Entry[] {
  const values = new Map<string, string>();
  let [section, key, indent] = ["", "", Number.POSITIVE_INFINITY];
  for (const line of text.split("\n")) {
    const depth = line.search(/\S/);
    if (depth < 0 || /^\s*[#;]/.test(line)) continue;
    const heading = line.match(/^\[(.+?)\]/);
    if (heading) {
      [section, indent] = [`${heading[1]}.`, Number.POSITIVE_INFINITY];
      continue;
    }
    let value = line;
    if (depth <= indent) {
      const [name = ""] = line.split(/[=:]/, 1);
      [key, indent, value] = [section + name.trim(), depth, line.slice(name.length + 1)];
    }
    values.set(key, `${values.get(key) ?? ""} ${value.trim()}`.trim());
  }
  return [...values];
}

/** Vitest reads `test` and `root` from Vite's config. Where `test` is not written out in place, all of it counts. */
function viteEntries(text: string): Entry[] {
  const tokens = scriptTokens(text).map((token) => token.replace(/^'(.*)'$/, '"$1"'));
  const settings = new Map<string, string>();
  for (const [at, token] of tokens.entries()) {
    const key = token.replaceAll('"', "");
    if (!["test", "root"].includes(key) || !["{", ","].includes(tokens[at - 1] ?? "")) continue;
    const value = tokens.slice(at + 1, endOf(tokens, at, [","]) + 1).join(" ");
    // A plugin's rule may have a `test` too, with a pattern for its value.
    if (value.startsWith(": /")) continue;
    if (key === "test" && !value.startsWith(": {")) return [[WHOLE_FILE, text]];
    settings.set(key, (settings.get(key) ?? "") + value.replace(/ ,$/, ""));
  }
  return [...settings];
}
