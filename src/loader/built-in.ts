// The modes that come with the package. The build finds their folders, and writes `#modes`.
import { modes } from "#modes";
import type { Mode } from "../engine/mode.ts";
import { compile } from "./compile.ts";
import { renderCompiled } from "./render.ts";

const compiled = new Map<string, Mode>();

export async function loadBuiltIn(name: string): Promise<Mode | null> {
  const load = Object.hasOwn(modes, name) && modes[name];
  if (!load) return null;
  const { definition, templates } = await load();
  const mode = compiled.get(name) ?? compile(name, definition, renderCompiled(templates));
  compiled.set(name, mode);
  return mode;
}
