import { spawn } from "node:child_process";
import { ownCommand } from "../../runtime/own-command.ts";
import type { Place } from "../../store/project.ts";

/** A host gives a hook little time, and the run matters more than its viewer. */
const PATIENCE_MS = 5000;

/** Starts `view` as a process that outlives this one, and gives its address. */
export function detach(place: Place): Promise<string> {
  return new Promise((resolve, reject) => {
    const [command, ...args] = ownCommand();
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
      child.stdout?.destroy();
      child.unref();
      if (url) resolve(url);
      else reject(new Error("The viewer printed no address."));
    }
    let output = "";
    child.on("error", () => settle()).on("close", () => settle());
    // With no descriptors to spare, spawn gives a child that has no streams.
    child.stdout?.on("data", (chunk) => {
      output += chunk;
      const url = /"url": ?"(http:[^"]+)"/.exec(output)?.[1];
      if (url) settle(url);
    });
  });
}
