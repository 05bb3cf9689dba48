// Preloaded to report a command's peak memory. getrusage would count the parent's too.
const { readFileSync, writeSync } = require("node:fs");

process.on("exit", () => writeSync(2, readFileSync("/proc/self/status")));
