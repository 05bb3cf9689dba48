#!/usr/bin/env node
// CommonJS on purpose: an ES entry point alone costs a fifth of Node's start-up.
require("../dist/cli.cjs").main(process.argv.slice(2));
