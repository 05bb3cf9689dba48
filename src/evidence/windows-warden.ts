const LIST_PROCESSES =
  "Get-CimInstance Win32_Process | Where-Object CreationDate | ForEach-Object " +
  "{ ($_.ProcessId, $_.ParentProcessId, ([DateTimeOffset]$_.CreationDate).ToUnixTimeMilliseconds()) -join ' ' }";

/**
 * A program for `node -e`, given a process id and a time before that process began. When its stdin closes, it ends
 * what the process left running. Windows has no process groups, but an orphan keeps its parent's id. Ids are soon used
 * again, so a process counts as a child only if it began in its parent's lifetime.
 */
export const WINDOWS_WARDEN = `
const [root, began] = process.argv.slice(1).map(Number);
process.stdin.resume().on("end", () => {
  const ended = Date.now();
  const args = ["-NoProfile", "-NonInteractive", "-Command", ${JSON.stringify(LIST_PROCESSES)}];
  const list = require("node:child_process").execFileSync("powershell", args, { windowsHide: true, timeout: 30000 });
  const rows = String(list).split("\\n").map((line) => line.split(" ").map(Number));
  const tree = new Map([[root, began]]);
  for (const [parent, since] of tree) {
    for (const [pid, ppid, at] of rows) {
      if (ppid === parent && at >= since && (parent !== root || at <= ended)) tree.set(pid, at);
    }
  }
  tree.delete(root);
  for (const pid of tree.keys()) {
    try {
      process.kill(pid, "SIGKILL");
    } catch {}
  }
});`;
