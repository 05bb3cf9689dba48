import type { Mode } from "../engine/mode.ts";

export const LOADERS: Record<string, () => Promise<Mode>> = {
  //
  //
  dev: async () => (await import("./dev/index.ts")).dev as Mode,
  //
  //
  //
  //
  teach: async () => (await import("./teach/index.ts")).teach as Mode,
};
