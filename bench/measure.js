import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 9);

const STOPWATCH = fileURLToPath(new URL("stopwatch.js", import.meta.url));
const PEAK = fileURLToPath(new URL("peak.cjs", import.meta.url));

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
  return Object.fromEntries(Object.entries(times).map(([name, list]) => [name, median(list)]));
}

export function median(list) {
  return list.toSorted((a, b) => a - b)[list.length >> 1];
}

/** The peak resident memory of a Node command or of `sh -c`, in MiB. */
export function peakMemory({ argv, env, ...rest }) {
  const probed = argv[1] === "-c" ? argv.with(2, `trap '/bin/cat /proc/$$/status >&2' EXIT; ${argv[2]}`) : argv;
  const { stderr } = run({ ...rest, argv: probed, env: { ...env, NODE_OPTIONS: `--require ${JSON.stringify(PEAK)}` } });
  const peaks = stderr.match(/(?<=VmHWM:\s+)\d+/g);
  if (!peaks) throw new Error(`${argv.join(" ")} did not report its memory: ${stderr}`);
  return Math.max(...peaks) / 1024;
}

/** A figure as it is printed. One over its target is marked, and fails the run. */
export function against(measured, target, unit) {
  if (measured > target) process.exitCode = 1;
  return `${measured.toFixed(unit === "×" ? 2 : 0)} ${unit}${measured > target ? " (missed)" : ""}`;
}

export function table(heads, rows) {
  const line = (cells) => `| ${cells.join(" | ")} |`;
  console.log([line(heads), `|${"---|".repeat(heads.length)}`, ...rows.map(line), ""].join("\n"));
}

/** Prints rows of `[what, measured, target, unit]`. */
export function report(rows) {
  table(
    ["What", "Measured", "Target"],
    rows.map(([what, measured, target, unit = "×"]) => [what, against(measured, target, unit), `${target} ${unit}`]),
  );
}
