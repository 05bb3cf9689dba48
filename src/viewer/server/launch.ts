import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Turn } from "../../engine/turn.ts";
import type { LearnTurn } from "../../modes/learn/pack.ts";
import { record } from "../../modes/learn/run-record.ts";
import { transact } from "../../runtime/transact.ts";
import { peek } from "../../store/load.ts";
import type { Place } from "../../store/project.ts";

/** A host gives a hook little time, and the run matters more than its viewer. */
const PATIENCE_MS = 5000;

/** Starts the viewer for a new learn session, unless it is turned off. Returns lines for the person; never throws. */
export async function launchViewer(place: Place): Promise<string[]> {
  try {
    if (process.env.CS_SCIENTIST_NO_VIEW || peek(place).settings.view === false) return [];
    const url = await detach(place).catch(() => null);
    // People commit the run's record, so it gets the address without its token.
    const outcome = url ? { url: new URL(url).origin, status: "ok" } : { url: "", status: "failed" };
    await transact(place, (turn: Turn) => {
      const learning = turn as LearnTurn;
      record(learning, "visualizer_started", { project: learning.memory.name, ...outcome });
    });
    if (url) return [`Watch it at ${url}`];
  } catch {
    // Whatever is wrong with the session itself, the run's next step reports it.
  }
  return ["The viewer did not start; the run goes on. To see why, run: cs-scientist view"];
}

function detach(place: Place): Promise<string> {
  return new Promise((resolve, reject) => {
    const [command = "", ...args] = ownCommand();
    const child = spawn(command, [...args, "view", "--json", "--session", place.id], {
      cwd: place.root,
      detached: true,
      stdio: ["ignore", "pipe", "ignore"],
      windowsHide: true,
    });
    const timer = setTimeout(() => {
      child.kill();
      settle();
    }, PATIENCE_MS);
    function settle(url?: string): void {
      clearTimeout(timer);
      child.stdout.destroy();
      child.unref();
      if (url) resolve(url);
      else reject(new Error("The viewer printed no address."));
    }
    let output = "";
    child.on("error", () => settle()).on("close", () => settle());
    child.stdout.on("data", (chunk) => {
      output += chunk;
      const url = /"url": ?"(http:[^"]+)"/.exec(output)?.[1];
      if (url) settle(url);
    });
  });
}

function ownCommand(): string[] {
  // This file runs from an installed copy's dist/, from the package's dist/, or from src/viewer/server/ under test.
  const near = (path: string): string => join(import.meta.dirname, path);
  const program =
    ["start.cjs", "../bin/cs-scientist.js", "../../../bin/cs-scientist.js"].map(near).find(existsSync) ?? "";
  if (!process.versions.bun) return [process.execPath, program];
  // Inside opencode, the running program is not Node; the installed launcher knows where Node is.
  return process.platform === "win32" ? ["node", program] : [near("../bin/cs-scientist")];
}
