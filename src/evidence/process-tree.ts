import type { ChildProcess } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";
import pidtree from "pidtree";
import { orNull } from "../protocol/or-null.ts";
import { WINDOWS_WARDEN } from "./windows-warden.ts";

const GRACE_MS = 2000;
/** The most that passes between the start of a child and of its warden. */
const SPAWN_MS = 500;
export const POSIX: boolean = process.platform !== "win32";

type Child = Pick<ChildProcess, "stdout" | "stderr"> &
  PromiseLike<unknown> & { once(event: "exit", listener: () => void): unknown };

/**
 * Waits for a child that was started with `detached: POSIX`. When it exits, `signal` fires or this process dies,
 * all that it started ends too.
 */
export async function superviseTree(child: Child, pid: number, signal: AbortSignal): Promise<void> {
  const exited = new Promise<void>((done) => child.once("exit", done));
  const dismissWarden = postWarden(pid);
  let ending: Promise<void> | undefined;
  const end = () => {
    ending = endTree(pid, exited);
  };
  signal.addEventListener("abort", end, { once: true });
  if (signal.aborted) end();
  await exited;
  signal.removeEventListener("abort", end);
  await ending;
  if (POSIX) send(-pid, "SIGKILL");
  await dismissWarden();
  // A process that left the group can hold the output open for ever.
  await Promise.race([child, sleep(GRACE_MS, undefined, { ref: false })]);
  child.stdout?.destroy();
  child.stderr?.destroy();
}

/**
 * SIGKILL gives this process no chance to clean up, and an orphan would go on spending and writing. So a shell
 * waits on a pipe from us, and ends the group if the pipe closes without a word. On Windows, only the direct child would end with us.
 */
function postWarden(group: number): () => Promise<unknown> {
  const script = `read -r _ || { kill -s TERM -- -${group} && sleep ${GRACE_MS / 1000} && kill -s KILL -- -${group}; }`;
  const [program, args] = POSIX
    ? ["/bin/sh", ["-c", script]]
    : [process.execPath, ["-e", WINDOWS_WARDEN, `${group}`, `${Date.now() - SPAWN_MS}`]];
  const warden = execa(program, args, {
    detached: true,
    stdout: "ignore",
    stderr: "ignore",
    reject: false,
  });
  return () => {
    warden.stdin.end("\n");
    return warden;
  };
}

async function endTree(pid: number, exited: Promise<unknown>): Promise<void> {
  if (!POSIX) {
    await execa("taskkill", ["/pid", String(pid), "/t", "/f"], { reject: false });
    return;
  }
  // Hosts and test runners start children in groups of their own, which can be traced only while their parent lives.
  const others = await pidtree(pid).catch(() => []);
  send(-pid, "SIGTERM");
  await Promise.race([exited, sleep(GRACE_MS, undefined, { ref: false })]);
  for (const target of [-pid, ...others]) send(target, "SIGKILL");
}

function send(target: number, signal: NodeJS.Signals): void {
  // It may have ended already.
  orNull(() => process.kill(target, signal));
}
