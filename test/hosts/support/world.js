// A throwaway place to run real hosts in: a HOME, a TMPDIR, a project and an environment built from nothing.
//
//   const world = makeWorld(t, { model });                   // `claude` is on its PATH; see `hosts`
//   const { code, stdout, stderr } = await world.run("git", ["status"]);
//   const child = world.run(process.execPath, [CLI, "run", "learn", "Why?"], { env: { EXTRA: "1" } });
//   child.pid; child.output(); await child;
//
// When the test ends, what it started is ended and the folder removed. KEEP_WORLD=1 keeps the folder.
import { execFileSync, spawn } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { isAlive } from "../../../src/store/processes.ts";
import { HOSTS, RIPGREP } from "./binaries.js";

export const CLI = fileURLToPath(new URL("../../../bin/cs-scientist.js", import.meta.url));
export const API_KEY = "sk-ant-made-up-key-for-a-scripted-model";

/** Longer than any healthy run: it only keeps a broken one from hanging the suite. */
const PATIENCE_MS = 180_000;

/** The system's tools, linked one by one so that a host installed beside them stays out of reach. */
const TOOLS = `sh bash env git cat ls cp mv rm mkdir chmod touch tee sed awk grep find head tail cut tr sort wc ps
  sleep dirname basename readlink uname which xargs tar gzip tmux npm`.split(/\s+/);

function linkTools(bin) {
  const found = execFileSync("sh", ["-c", 'for tool; do command -v "$tool"; done; true', "sh", ...TOOLS], {
    encoding: "utf8",
  });
  for (const path of found.split("\n").filter((line) => line.startsWith("/"))) {
    symlinkSync(path, join(bin, path.split("/").at(-1)));
  }
}

export function makeWorld(t, { model, hosts = ["claude"], projectName = "my prójèct" } = {}) {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), "cs-world-")));
  const [home, tmp, bin, project] = ["home", "tmp", "bin", projectName].map((name) => join(dir, name));
  for (const folder of [home, tmp, bin, project]) mkdirSync(folder);
  linkTools(bin);
  symlinkSync(process.execPath, join(bin, "node"));
  symlinkSync(RIPGREP.binary, join(bin, "rg"));
  // Both versions of opencode install a command of one name.
  for (const host of hosts) symlinkSync(HOSTS[host].binary, join(bin, host.replace(/2$/, "")));

  const env = {
    HOME: home,
    TMPDIR: tmp,
    XDG_STATE_HOME: join(home, ".local/state"),
    PATH: bin,
    CS_SCIENTIST_NO_VIEW: "1",
    SHELL: join(bin, "bash"),
    LANG: "C.UTF-8",
    ANTHROPIC_API_KEY: API_KEY,
    ...(model && { ANTHROPIC_BASE_URL: model.url }),
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    OPENCODE_DISABLE_AUTOUPDATE: "1",
    OPENCODE_DISABLE_MODELS_FETCH: "1",
    OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
    // Half of an opencode start goes into its built-in list of every provider's models.
    OPENCODE_MODELS_PATH: fileURLToPath(new URL("opencode-models.json", import.meta.url)),
    // Both hosts run on Bun, whose optimising compilers cost a short run more than they save.
    BUN_JSC_useDFGJIT: "0",
  };
  execFileSync("git", ["init", "--quiet"], { cwd: project, env });

  const running = new Set();
  /** Starts a process in a group of its own. An `env` entry set to undefined is removed. */
  function run(command, args, { input = "", cwd = project, env: extra, patienceMs = PATIENCE_MS } = {}) {
    const child = spawn(command, args, { cwd, env: { ...env, ...extra }, detached: true });
    const output = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"])
      child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
    child.stdin.on("error", () => {}).end(input);
    const end = () => endGroup(child.pid);
    const timer = setTimeout(() => {
      console.error(`Killed ${command} after ${patienceMs / 1000} s: it hung, or the machine is overloaded.`);
      end();
    }, patienceMs);
    running.add(end);
    const done = new Promise((resolve, reject) => {
      child.on("error", reject).on("close", (code, signal) => resolve({ code, signal, ...output }));
    }).finally(() => {
      clearTimeout(timer);
      running.delete(end);
    });
    return Object.assign(done, { pid: child.pid, output: () => ({ ...output }) });
  }

  t.after(() => {
    for (const end of running) end();
    awaitLoops(join(env.XDG_STATE_HOME, "cs-scientist/bindings"));
    if (process.env.KEEP_WORLD) console.error(`Kept ${dir}`);
    else rmSync(dir, { recursive: true, force: true, maxRetries: 5 });
  });
  return { dir, home, tmp, bin, project, env, run };
}

/** A conversation's loop is detached. It ends soon after its host, and writes until then. */
function awaitLoops(bindings) {
  const namesIn = (folder) => (existsSync(folder) ? readdirSync(folder) : []);
  const loops = namesIn(bindings).flatMap((name) => namesIn(join(bindings, name, "loops")).map(Number));
  for (const deadline = Date.now() + 30_000; Date.now() < deadline && loops.filter(Boolean).some(isAlive); )
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50);
}

function endGroup(pid) {
  try {
    process.kill(-pid, "SIGKILL");
  } catch {
    // It has ended by itself.
  }
}

/** Polls until `condition` gives something truthy, and returns that. */
export async function until(condition, what = String(condition), everyMs = 50) {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(everyMs)) {
    const value = await condition();
    if (value) return value;
  }
  throw new Error(`Gave up waiting for ${what}`);
}
