#!/usr/bin/env node
const { spawnSync } = require("node:child_process");
const { existsSync } = require("node:fs");
const { join } = require("node:path");

// The host will keep running this very Node, and npm's own check of `engines` is skipped on this route.
const [major, minor] = process.versions.node.split(".").map(Number);
if (major < 20 || (major === 20 && minor < 19)) {
  console.error(`cs-scientist needs Node 20.19 or later, and this is ${process.versions.node}. Install a newer Node.`);
  process.exit(1);
}

// Only a clone has this script. Its build is missing at first, and stale after a pull.
const prepare = join(__dirname, "../scripts/prepare.js");
if (existsSync(prepare) && spawnSync(process.execPath, [prepare], { stdio: "inherit" }).status !== 0) process.exit(1);

require("../dist/cli.cjs").main(["install", ...process.argv.slice(2)]);
