import type { Mode } from "../engine/mode.ts";

export const LOADERS: Record<string, () => Promise<Mode>> = {
  //
  //
  //
  //
  //
  //
};
