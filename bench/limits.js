// npm run bench:limits [-- WORD...]: every limit through the built command line, under caps on memory and CPU time.
import { cpus } from "node:os";
import { calls } from "./limits/calls.js";
import { commands } from "./limits/commands.js";
import { results } from "./limits/results.js";
import { sources } from "./limits/sources.js";
import { topics } from "./limits/topics.js";

const QUICK = { cpu: 2, mib: 256 };
/** Four times the input costs 4 times as much if growth is linear, and 16 times if it is quadratic. */
const MOST_GROWTH = 8;
/** Less than this over the start-up cost cannot be told from noise. */
const NOISE = { cpu: 0.05, mib: 16 };
const SMALLEST = 1024;

const words = process.argv.slice(2);
const chosen = (kind) =>
  [topics, results, sources, commands, calls]
    .flatMap((group) => group[kind] ?? [])
    .filter(({ key, what }) => words.length === 0 || words.some((word) => `${kind} ${key} ${what}`.includes(word)));
const row = (...cells) => console.log(`| ${cells.join(" | ")} |`);
const cost = ({ cpu, mib }) => `${cpu.toFixed(2)} s, ${mib.toFixed(0)} MiB`;

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0].model}\n`);
console.log("| Limit | Past it | CPU time, peak memory | Holds |\n|---|---|---|---|");
for (const { key, what, run, most = QUICK } of chosen("past")) {
  await attempt([`\`${key}\``, what, ""], async () => {
    const used = await run();
    const over = used.cpu > most.cpu || used.mib > most.mib;
    row(`\`${key}\``, what, cost(used), over ? failed(`over ${cost(most)}`) : "yes");
  });
}

console.log("\n| Limit | Up to it | Start-up | 1/16 | 1/4 | Whole | Growth of time, memory | Holds |");
console.log(`|${"---|".repeat(8)}`);
for (const { key, what, limit, smallest = SMALLEST, run } of chosen("within")) {
  await attempt([`\`${key}\``, what, "", "", "", "", ""], async () => {
    const sizes = [];
    for (const bytes of [smallest, limit / 16, limit / 4, limit]) sizes.push(await run(bytes));
    for (const step of Object.keys(sizes[0])) {
      const series = sizes.map((steps) => steps[step]);
      const growth = ["cpu", "mib"].map((unit) => growthOf(series, unit));
      const shown = growth.map((times) => (times < 1 ? "flat" : `${times.toFixed(1)}×`)).join(", ");
      const verdict = Math.max(...growth) > MOST_GROWTH ? failed("not linear") : "yes";
      row(`\`${key}\``, `${what}: ${step}`, ...series.map(cost), shown, verdict);
    }
  });
}

/** The steeper of the two fourfold steps. */
function growthOf(series, unit) {
  const [sixteenth, quarter, whole] = series.slice(1).map((used) => used[unit] - series[0][unit]);
  return Math.max(quarter / Math.max(sixteenth, NOISE[unit]), whole / Math.max(quarter, NOISE[unit]));
}

async function attempt(cells, measure) {
  try {
    await measure();
  } catch (error) {
    row(...cells, failed(error.message.replace(/[\s|]+/g, " ").slice(0, 400)));
  }
}

function failed(why) {
  process.exitCode = 1;
  return `**no**: ${why}`;
}
