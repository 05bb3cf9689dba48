import type { Mode } from "../engine/mode.ts";
import { badInput } from "../protocol/fault.ts";
import { MODES, type ModeName } from "../protocol/settings.ts";

const LOADERS: Partial<Record<ModeName, () => Promise<Mode>>> = {
  learn: async () => (await import("./learn/index.ts")).learn as Mode,
  //
  //
  dev: async () => (await import("./dev/index.ts")).dev as Mode,
  //
  //
  research: async () => (await import("./research/index.ts")).research as Mode,
  //
  //
  teach: async () => (await import("./teach/index.ts")).teach as Mode,
};

export async function loadMode(name: string): Promise<Mode> {
  const builtIn = await (await import("../loader/built-in.ts")).loadBuiltIn(name.toLowerCase());
  if (builtIn) return builtIn;
  const known = MODES.find((mode) => mode === name.toLowerCase());
  if (!known) throw badInput(`There is no mode "${name}". Use one of: ${MODES.join(", ")}`);
  return (LOADERS[known] as () => Promise<Mode>)();
}
