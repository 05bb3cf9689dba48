import type { Mode } from "../engine/mode.ts";

export const LOADERS: Record<string, () => Promise<Mode>> = {
  //
  //
  dev: async () => (await import("./dev/index.ts")).dev as Mode,
  //
  //
  //
  //
};
