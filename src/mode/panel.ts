import type { Commit } from "../protocol/events.ts";
import type { Context } from "./context.ts";

/** The default export of a built-in mode's panel.ts. It gives the data for panel.html, in the viewer. */
export type Panel = (context: Context, commits: Commit[]) => object;

export interface Badge {
  tone: "pass" | "fail" | "pending";
  text: string;
}

export function badge(tone: Badge["tone"], text: string): Badge {
  return { tone, text };
}
