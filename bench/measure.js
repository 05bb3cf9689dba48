import { spawnSync } from "node:child_process";

const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 31);

export function run({ argv: [command, ...args], env, cwd, input = "", code = 0 }) {
  const started = process.hrtime.bigint();
  const result = spawnSync(command, args, { env, cwd, input, encoding: "utf8", maxBuffer: 2 ** 28 });
  const ms = Number(process.hrtime.bigint() - started) / 1e6;
  if (result.status !== code)
    throw new Error(`${[command, ...args].join(" ")} exited ${result.status}: ${result.stderr}`);
  return { ms, stdout: result.stdout, stderr: result.stderr };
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
