#!/usr/bin/env node
const { join } = require("node:path");

// A fresh clone has no build yet.
if (!require("node:fs").existsSync(join(__dirname, "../dist/cli.cjs"))) {
  require("node:child_process").execFileSync(process.execPath, [join(__dirname, "../scripts/prepare.js")], {
    stdio: "inherit",
  });
}
require("../dist/cli.cjs").main(["install", ...process.argv.slice(2)]);
