// npm run fuzz [-- --seed N] [--scale N] [WORD]: the property tests, with a new seed and many times the cases.
import { spawnSync } from "node:child_process";
import { randomInt } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { root } from "./run.js";

const options = {
  seed: { type: "string", default: String(randomInt(2 ** 31)) },
  scale: { type: "string", default: "50" },
};
const { values, positionals } = parseArgs({ options, allowPositionals: true });
const { seed, scale } = values;
if (!/^\d+$/.test(seed) || !/^[1-9]\d*$/.test(scale)) {
  console.error("--seed and --scale take whole numbers, as in: npm run fuzz -- --seed 7 --scale 10");
  process.exit(2);
}

const rows = join(root, ".build", `fuzz-${seed}.md`);
mkdirSync(join(root, ".build"), { recursive: true });
writeFileSync(rows, "");
const again = `Seed ${seed}. To repeat: npm run fuzz -- ${["--seed", seed, "--scale", scale, ...positionals].join(" ")}\n`;
console.log(again);
const { status } = spawnSync(process.execPath, ["scripts/test.js", `test/properties/${positionals[0] ?? ""}`], {
  cwd: root,
  stdio: "inherit",
  env: { ...process.env, FUZZ_SEED: seed, FUZZ_SCALE: scale, FUZZ_ROWS: rows },
});
console.log(`\n| Property | Cases | Result |\n|---|---:|---|\n${readFileSync(rows, "utf8")}\n${again}`);
process.exit(status ?? 1);
