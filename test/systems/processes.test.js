import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { WINDOWS_WARDEN } from "../../src/evidence/windows-warden.ts";
import { descendsFrom } from "../../src/store/processes.ts";
import { newProject } from "../support/project.js";

function sleeper(t) {
  const child = spawn("sleep", ["600"]);
  t.after(() => child.kill());
  return { pid: child.pid, kill: () => child.kill(), signal: once(child, "exit").then(([, signal]) => signal) };
}

test("where there is no /proc, ps tells who started this process", (t) => {
  const noProc = () => null;
  const grandparent = Number(spawnSync("ps", ["-o", "ppid=", "-p", `${process.ppid}`]).stdout);
  assert.equal(descendsFrom(grandparent, noProc), grandparent > 1);
  assert.equal(descendsFrom(sleeper(t).pid, noProc), false);
});

test("the warden for Windows ends a command's orphans, and spares those of others that had its id", async (t) => {
  const [child, grandchild, older, later] = [1, 2, 3, 4].map(() => sleeper(t));
  const command = 2 ** 30;
  const table = [
    [grandchild.pid, child.pid, 3000],
    [child.pid, command, 2000],
    [older.pid, command, 500],
    [later.pid, command, Date.now() + 3_600_000],
  ].map((row) => `${row.join(" ")}\r\n`);
  const { root } = newProject({ powershell: `#!/bin/sh\nprintf '${table.join("")}'` });
  chmodSync(join(root, "powershell"), 0o755);
  spawnSync(process.execPath, ["-e", WINDOWS_WARDEN, `${command}`, "1000"], { env: { PATH: root }, input: "" });

  const all = [child, grandchild, older, later];
  for (const each of all) each.kill();
  assert.deepEqual(await Promise.all(all.map(({ signal }) => signal)), ["SIGKILL", "SIGKILL", "SIGTERM", "SIGTERM"]);
});
