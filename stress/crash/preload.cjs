// Loaded with --require into every Node process of a session under test. It counts the calls that change the disk or
// start a process, and at a planned one kills the process or fills the disk.
const childProcess = require("node:child_process");
const fs = require("node:fs");
const { basename, resolve } = require("node:path");

const real = { ...fs };
const { log, points, tracing } = JSON.parse(process.env.CRASH_PLAN);
const NEED_SPACE = ["open", "write", "fsync", "mkdir", "rename"];
const SLOW_STOP_MS = 1500;

const note = (entry) => real.appendFileSync(log, `${JSON.stringify(entry)}\n`);
const notes = () => real.readFileSync(log, "utf8").split("\n").slice(0, -1).map(JSON.parse);

const script = basename(process.argv[1] ?? "");
if (script === "perform.cjs") intercept(`perform ${process.argv[4]}`);
else if (script === "cs-scientist.js") intercept(process.argv[2] === "conversation-loop" ? "loop" : "main");
else if (process.execArgv.includes("--test")) watchCommand();

function intercept(program) {
  process.env.CRASH_RUNNER = String(process.pid);
  const spent = notes().map(({ hit }) => hit?.id);
  const point = points.find((each) => each.program === program && !spent.includes(each.id));
  const files = new Map([[1, "stdout"]]);
  const written = new Set();
  let count = 0;
  let inside = false;
  let full = false;

  const watch = (module, name, op, fileOf = (target) => files.get(target) ?? resolve(String(target))) => {
    const call = module[name];
    module[name] = (...args) => {
      const file = inside || args[0] === 2 ? null : fileOf(...args);
      if (!file) return call(...args);
      inside = true;
      try {
        const result = strike({ op, file, args, call });
        if (op === "open") {
          files.set(result, file);
          written.delete(result);
        }
        return result;
      } finally {
        inside = false;
      }
    };
  };

  function strike({ op, file, args, call }) {
    // A command's output comes in any number of pieces, and only the first has a place in the count.
    const counted = !(op === "write" && written.has(args[0]));
    if (op === "write" && typeof args[0] === "number") written.add(args[0]);
    if (counted) count++;
    if (counted && tracing) note({ call: { program, at: count, op, file } });
    // A loop's point is not from its own trace, so that call may need no space.
    const reached = program === "loop" ? count >= point?.at : count === point?.at;
    const due = counted && !full && (point?.match ? `${op} ${file}`.match(point.match) : reached);
    const tear = () => {
      const bytes = Buffer.from(args[1]);
      call(args[0], bytes.subarray(0, Math.floor(bytes.length * point.share)), ...args.slice(2));
    };
    if (due && point.fault === "kill") {
      const when = point.when === "during" && (op !== "write" || file === "stdout") ? "after" : point.when;
      if (when === "during") tear();
      try {
        if (when === "after") call(...args);
      } finally {
        note({ hit: { ...point, when, op, file } });
        process.kill(process.pid, "SIGKILL");
      }
    }
    if ((due || (full && point.lasting)) && NEED_SPACE.includes(op) && file.startsWith(point.folder)) {
      if (op === "write") tear();
      if (!full) note({ hit: { ...point, when: op === "write" ? "during" : "before", op, file } });
      full = true;
      throw Object.assign(new Error(`ENOSPC: no space left on device, ${op}`), { code: "ENOSPC", syscall: op });
    }
    return call(...args);
  }

  for (const name of ["writeFileSync", "appendFileSync", "writeSync"]) watch(fs, name, "write");
  for (const op of ["fsync", "ftruncate", "truncate", "mkdir", "rm", "rmdir", "unlink"]) watch(fs, `${op}Sync`, op);
  watch(fs, "openSync", "open", (path, flag) => /^[wa]/.test(flag) && resolve(path));
  watch(fs, "renameSync", "rename", (_from, to) => resolve(to));
  watch(childProcess, "spawn", "spawn", (file, args) => (/kill -s/.test(args?.[1]) ? "warden" : basename(file)));
}

/** Makes the session's test command one that is slow to stop once orphaned, and has it look for an earlier self. */
function watchCommand() {
  const earlier = notes().find(({ command }) => command && isAlive(command));
  note(earlier ? { overlap: earlier.command } : { command: process.pid });
  process.on("SIGTERM", () => process.exit(1));
  process.on("exit", () => {
    if (!isAlive(process.env.CRASH_RUNNER)) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, SLOW_STOP_MS);
  });
}

function isAlive(pid) {
  const { stdout } = childProcess.spawnSync("ps", ["-o", "stat=", "-p", String(pid)], { encoding: "utf8" });
  return /^\s*[^Z\s]/.test(stdout);
}
