// Shows text literally, and to no model.
import type { Engine } from "./engine.ts";

/** The terminal refuses to draw these. */
const CONTROL = /(?![\n\t])\p{Cc}/gu;
/** A row draws 100,000 characters at most. */
const ROW = /.{1,50000}$|.{1,50000}\n|.{1,50000}/gsu;

export async function hasTerminal($: Engine): Promise<boolean> {
  return (await $.session.surfaces()).includes("terminal");
}

/** Claude Code's own rows will not do: a command's is Markdown, and a logged one is a single line, cut short. */
export async function draw($: Engine, text: string): Promise<void> {
  for (const row of text.replace(CONTROL, "").match(ROW) ?? []) {
    const content = [{ type: "text", text: row.trimEnd() }];
    await $.session.append({ message: { type: "system", name: "cs-scientist.text", content } });
  }
}
