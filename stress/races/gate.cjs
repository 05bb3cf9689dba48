// Loaded ahead of the command line, to stop it until the harness says go: before it begins, or after each of its writes.
const fs = require("node:fs");

const CHANNEL = 3;

function stop() {
  fs.writeSync(CHANNEL, `${process.pid}\n`);
  if (fs.readSync(CHANNEL, Buffer.alloc(1)) === 0) process.exit(1);
}

if (process.env.STOP_AT === "start") stop();
else {
  for (const name of ["renameSync", "fsyncSync", "appendFileSync"]) {
    const write = fs[name];
    fs[name] = (...args) => {
      write(...args);
      stop();
    };
  }
}
