// Loaded into every Node process of a capped run, the detached ones too: notes its start, then what it used.
const { appendFileSync, readFileSync } = require("node:fs");

if (require("node:worker_threads").isMainThread) {
  const note = (entry) => appendFileSync(process.env.BENCH_USAGE, `${JSON.stringify(entry)}\n`);
  note({ started: process.pid });
  process.on("exit", () => {
    const { user, system } = process.cpuUsage();
    // maxRSS would count the size of the parent that forked this process.
    const kib = /VmHWM:\s*(\d+)/.exec(readFileSync("/proc/self/status", "utf8"))[1];
    note({ cpu: (user + system) / 1e6, mib: kib / 1024 });
  });
}
