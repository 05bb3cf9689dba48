import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 31);

const STOPWATCH = fileURLToPath(new URL("stopwatch.js", import.meta.url));

export function run({ code = 0, ...command }) {
  const { stdout } = spawnSync(process.execPath, [STOPWATCH], {
    env: {},
    input: JSON.stringify(command),
    maxBuffer: 2 ** 28,
  });
  const result = JSON.parse(stdout);
  if (result.status !== code) throw new Error(`${command.argv.join(" ")} exited ${result.status}: ${result.stderr}`);
  return result;
}

/** Each case's median time. The cases take turns, so that a busy machine slows them all alike. */
export async function medians(cases) {
  const times = Object.fromEntries(Object.keys(cases).map((name) => [name, []]));
  for (let round = 0; round < ROUNDS; round++) {
    for (const [name, prepare] of Object.entries(cases)) times[name].push(run(await prepare()).ms);
  }
  const median = (list) => list.sort((a, b) => a - b)[list.length >> 1];
  return Object.fromEntries(Object.entries(times).map(([name, list]) => [name, median(list)]));
}

/** The peak resident memory of a Node command, in MiB. */
export function peakMemory({ argv: [node, ...args], ...rest }) {
  const report = 'data:text/javascript,process.on("exit",()=>console.error("maxRSS",process.resourceUsage().maxRSS))';
  return Number(/maxRSS (\d+)/.exec(run({ argv: [node, "--import", report, ...args], ...rest }).stderr)[1]) / 1024;
}

/** Prints rows of `[what, measured, target, unit]`, and fails the run if a target is missed. */
export function report(rows) {
  console.log("| What | Measured | Target |\n|---|---|---|");
  for (const [what, measured, target, unit = "×"] of rows) {
    const digits = unit === "×" ? 2 : 0;
    console.log(
      `| ${what} | ${measured.toFixed(digits)} ${unit}${measured > target ? " (missed)" : ""} | ${target} ${unit} |`,
    );
    if (measured > target) process.exitCode = 1;
  }
}
