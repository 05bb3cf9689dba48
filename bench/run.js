// npm run bench [-- PART...]: every target for speed and cost. The parts are times, prompts and hosts.
import { cpus } from "node:os";
import { MENU_MODES } from "../src/loader/catalog.ts";
import { DEPTHS } from "../src/protocol/settings.ts";
import { scriptedSession } from "./calls.js";
import { addedBytes, FALLBACK, HOSTS, learnRequests } from "./conversations.js";
import { stepMeasurer } from "./instructions.js";
import { against, report, table } from "./measure.js";
import { COMMANDS, SIZES, times } from "./times.js";

const TARGETS = { unbound: 0.2, bound: 1.6, status: 2.5, next: 4, submit: 4, growth: 1.25, memory: 100 };
const PARTS = { times: printTimes, prompts: printPrompts, hosts: printHosts };

const asked = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
if (!asked.every((name) => Object.hasOwn(PARTS, name))) {
  console.error(`The parts are: ${Object.keys(PARTS).join(", ")}`);
  process.exit(2);
}
for (const name of asked) await PARTS[name]();

async function printTimes() {
  const { nodeMs, ratio, memory, surveys } = await times();
  const sizes = Object.keys(SIZES);
  const worst = (figures, cases, size) => Math.max(...cases.map((name) => figures[`${name} ${size}`]));
  const row = (what, cases, target) => [
    what,
    `${target} ×, ${TARGETS.memory} MiB`,
    ...sizes.map((size) => {
      const time = worst(ratio, cases, size);
      // The longest has a target of its own, in the last column.
      const shown = against(time, size === sizes.at(-1) ? Number.POSITIVE_INFINITY : target, "×");
      return `${shown}, ${against(worst(memory, cases, size), TARGETS.memory, "MiB")}`;
    }),
    against(
      Math.max(...cases.map((name) => ratio[`${name} ${sizes.at(-1)}`] / ratio[`${name} usual`])),
      TARGETS.growth,
      "×",
    ),
  ];
  const unbound = `${against(ratio.unbound, TARGETS.unbound, "×")}, ${against(memory.unbound, TARGETS.memory, "MiB")}`;
  const inAllModes = (name) => MENU_MODES.map((mode) => `${name} ${mode}`);
  console.log(
    `Node ${process.version}, ${cpus().length} × ${cpus()[0].model}; \`node -e ""\` takes ${nodeMs.toFixed(1)} ms\n`,
  );
  table(
    ["Worst mode", "Target", "Usual size", "Ten times", "10,000 lines", `10,000 against usual (${TARGETS.growth} ×)`],
    [
      ["Tool-call hook, no binding", `${TARGETS.unbound} ×`, unbound, "", "", ""],
      row("Tool-call hook, bound", ["bound"], TARGETS.bound),
      ...COMMANDS.map((name) => row(`\`${name}\``, inAllModes(name), TARGETS[name])),
    ],
  );
  const bySize = (name) => sizes.map((size) => ratio[`${name} ${size}`].toFixed(2)).join(", ");
  table(
    ["Mode", "Usual lines", "Median `submit`", "Slowest step", "Its `submit`, by size", "`next` there, by size"],
    MENU_MODES.map((mode) => {
      const { demo, typical, count, slowest } = surveys[mode];
      const median = `${typical.toFixed(2)} of ${count}`;
      return [mode, demo.state().seq, median, slowest.step, bySize(`submit ${mode}`), bySize(`next ${mode}`)];
    }),
  );
}

async function printPrompts() {
  const [sessions, sizes] = [[], new Map()];
  for (const name of MENU_MODES) {
    const measure = await stepMeasurer(name, sizes);
    for (const depth of DEPTHS) sessions.push(await scriptedSession(name, depth, measure));
  }
  const [[largest, { size }]] = [...sizes].sort(([, a], [, b]) => b.size - a.size);
  const fixAt = (wanted) => sessions.find(({ mode, depth }) => mode === "dev" && depth === wanted);
  report([
    [`Role prompt, instructions and schema: the largest of ${sizes.size} steps (${largest})`, size, 6144, "bytes"],
    ["Agent calls for a one-line fix", fixAt("auto").calls, 6, "calls"],
    ["Agent calls for a one-line fix at `quick`", fixAt("quick").calls, 5, "calls"],
  ]);
  const inPart = [...sizes].flatMap(([step, { whole }]) => (whole ? [] : step));
  if (inPart.length > 0)
    console.log(`Counted without criteria or shared guides, as no run gets there: ${inPart.join(", ")}.\n`);
  table(
    ["Mode", "Depth", "Agent calls", "Questions", "Prompt bytes in all", "Largest prompt"],
    sessions.map(({ mode, depth, calls, questions, prompts }) => {
      const sum = prompts.reduce((all, each) => all + each);
      return [mode, depth, calls, questions, sum, Math.max(...prompts)];
    }),
  );
}

async function printHosts() {
  const rows = [];
  for (const host of [...HOSTS, FALLBACK]) {
    const { requests, calls } = await learnRequests(host);
    const what = `Requests by the conversation's model in a learn run of ${calls} agent calls, ${host.title}`;
    rows.push([what, requests, host === FALLBACK ? calls + 1 : 0, "requests"]);
  }
  for (const host of HOSTS)
    rows.push([
      `Added to each request of an unrelated conversation, ${host.title}`,
      await addedBytes(host),
      1100,
      "bytes",
    ]);
  report(rows);
}
