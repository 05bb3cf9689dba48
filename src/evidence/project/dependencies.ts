// The dependencies that a manifest declares, where the tests run on whatever was last installed.
import { orNull } from "../../protocol/or-null.ts";
import type { TextEdit } from "./diff.ts";
import { isLockfile } from "./file-kinds.ts";
import { nameOf } from "./paths.ts";

/** Those that the edits add or give another version, unless a lockfile shows that something was installed. */
export async function newDependencies(edits: TextEdit[]): Promise<string[]> {
  if (edits.some(({ path }) => isLockfile(path))) return [];
  const found: string[] = [];
  for (const { path, from, old = "", now = "" } of edits) {
    // With a new manifest, tests that need what it lacks do not load.
    const [was, is] = from ? [await declaredIn(path, old), await declaredIn(path, now)] : [[], []];
    found.push(...is.filter((each) => !was.includes(each)));
  }
  return found;
}

async function declaredIn(path: string, text: string): Promise<string[]> {
  if (/(?:^|\/)requirements[^/]*(?:\/[^/]+)?\.txt$/.test(path)) return text.match(/^\w[^#\n]*[^#\s]/gm) ?? [];
  if (nameOf(path) === "pyproject.toml") {
    const { parse } = await import("smol-toml");
    return orNull(() => (parse(text).project as { dependencies: string[] }).dependencies.map(String)) ?? [];
  }
  const manifest = nameOf(path) === "package.json" ? orNull(() => JSON.parse(text)) : null;
  return Object.entries({ ...manifest?.dependencies, ...manifest?.devDependencies }).map((each) => each.join("@"));
}
