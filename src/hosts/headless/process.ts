import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";

export interface HostProcess {
  cwd: string;
  /** The whole environment: nothing else is inherited. */
  env: NodeJS.ProcessEnv;
  input: string;
  signal: AbortSignal;
  onLine(line: string): void;
}

export interface Exit {
  /** Undefined when a signal ended it, or it never started. */
  code: number | undefined;
  /** Why it could not start. */
  startError: string | undefined;
  stderr: string;
}

export function describeExit({ code }: Exit): string {
  return code === undefined ? "a signal ended it" : `it exited with code ${code}`;
}

const GRACE_MS = 2000;
const STDERR_KEPT = 4000;
const POSIX = process.platform !== "win32";

/** Runs a host to its end. When `signal` fires or this process dies, the host ends with all that it started. */
export async function runHost(binary: string, args: string[], options: HostProcess): Promise<Exit> {
  const { cwd, input, signal } = options;
  const env = { ...options.env, CS_SCIENTIST_AGENT: "1" };
  // A group of its own can be signalled as one, and Ctrl-C reaches it only through us.
  const child = execa(binary, args, {
    cwd,
    env,
    extendEnv: false,
    input,
    detached: POSIX,
    buffer: false,
    reject: false,
  });
  let stderr = "";
  child.stderr.setEncoding("utf8").on("data", (text: string) => {
    stderr = (stderr + text).slice(-STDERR_KEPT);
  });
  createInterface({ input: child.stdout }).on("line", options.onLine);
  const { pid } = child;
  if (pid === undefined) return { code: undefined, startError: (await child).originalMessage, stderr };

  const exited = new Promise((done) => child.once("exit", done));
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
  // A process that the host left behind can hold its output open for ever.
  await Promise.race([child, sleep(GRACE_MS, undefined, { ref: false })]);
  child.stdout.destroy();
  child.stderr.destroy();
  return { code: child.exitCode ?? undefined, startError: undefined, stderr };
}

/**
 * SIGKILL gives this process no chance to clean up, and an orphaned agent would go on spending and writing. So a shell
 * waits on a pipe from us, and ends the group if the pipe closes without a word. Windows does this by itself.
 */
function postWarden(group: number): () => Promise<unknown> {
  if (!POSIX) return async () => {};
  const script = `read -r _ || { kill -s TERM -- -${group} && sleep ${GRACE_MS / 1000} && kill -s KILL -- -${group}; }`;
  const warden = execa("/bin/sh", ["-c", script], {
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
  // Hosts start hooks and commands in groups of their own, which can be traced only while their parent lives.
  const others = await descendants(pid);
  send(-pid, "SIGTERM");
  await Promise.race([exited, sleep(GRACE_MS, undefined, { ref: false })]);
  for (const target of [-pid, ...others]) send(target, "SIGKILL");
}

async function descendants(root: number): Promise<number[]> {
  const { stdout = "" } = await execa("ps", ["-A", "-o", "pid=", "-o", "ppid="], { reject: false });
  const rows = stdout.split("\n").map((line) => line.trim().split(/\s+/).map(Number));
  const tree = new Set([root]);
  for (const parent of tree) {
    for (const [pid, ppid] of rows) if (pid && ppid === parent) tree.add(pid);
  }
  return [...tree].slice(1);
}

function send(target: number, signal: NodeJS.Signals): void {
  try {
    process.kill(target, signal);
  } catch {
    // It has ended already.
  }
}
