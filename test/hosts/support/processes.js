// Looks at the processes that a test has started.
import { execFileSync } from "node:child_process";

function table() {
  return execFileSync("ps", ["-A", "-o", "pid=", "-o", "ppid=", "-o", "stat="], { encoding: "utf8" })
    .trim()
    .split("\n")
    .map((line) => line.trim().split(/\s+/))
    .filter(([, , stat]) => !stat.startsWith("Z"))
    .map(([pid, ppid]) => ({ pid: Number(pid), ppid: Number(ppid) }));
}

export function descendantsOf(root) {
  const rows = table();
  const tree = new Set([root]);
  for (const parent of tree) for (const { pid, ppid } of rows) if (ppid === parent) tree.add(pid);
  return [...tree].slice(1);
}

export function stillAlive(pids) {
  return table()
    .map(({ pid }) => pid)
    .filter((pid) => pids.includes(pid));
}
