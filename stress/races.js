// npm run races [WORD...]: runs the races whose name holds one of the words, or all, and prints a Markdown table.
import { MENU_MODES } from "../src/loader/catalog.ts";
import { crowd, starts } from "./races/crowd.js";
import { killedHolder, runningVerifier, stoppedStart, stoppedSubmit } from "./races/holders.js";
import { approvals, neighbours, sharedTests } from "./races/neighbours.js";
import { endAll, tally } from "./races/processes.js";
import { takeovers } from "./races/takeovers.js";

const SIZE = { size: 20, aside: 4 };
const [C, O, CH, OH] = ["claude", "opencode", "claude headless", "opencode headless"];
const [T, TH] = ["opencode2", "opencode2 headless"];
/** In the first two, each of four drivers takes over from each, itself included. */
const CHAINS = [
  [C, C, O, O, CH, CH, OH, OH, C],
  [C, CH, C, OH, O, OH, CH, O, C],
  [T, T, TH, TH, C, T, CH, TH, T],
];
const HOLDERS = { reaped: "gone", zombie: "left as a zombie", reused: "its pid in use again" };

const RACES = [
  ...MENU_MODES.map((mode) => [`Crowd at each step of ${mode}`, () => crowd(mode, SIZE)]),
  ["20 starts with one topic", () => starts(SIZE)],
  ["20 starts that approve commands", () => approvals(SIZE)],
  ["Readers while a submit is stopped", () => stoppedSubmit({ readers: ["status", "list", "verify"] })],
  ["Readers while a start is stopped", () => stoppedStart({ readers: ["list", "verify"] })],
  ["Status while 20 wait for a verifier", () => runningVerifier(SIZE)],
  ...Object.entries(HOLDERS).map(([fate, words]) => [`Killed holder, ${words}`, () => killedHolder(fate, SIZE)]),
  ...["learn learn", "research dev", "dev dev"].map((pair) => [
    `Two sessions: ${pair.replace(" ", " and ")}`,
    () => neighbours(pair.split(" ")),
  ]),
  ["Two sessions: dev, while the other is red", sharedTests],
  ...CHAINS.map((chain, at) => [`Real hosts, chain ${at + 1}`, () => takeovers(chain)]),
];

const words = process.argv.slice(2).map((word) => word.toLowerCase());
const chosen = RACES.filter(([name]) => words.length === 0 || words.some((word) => name.toLowerCase().includes(word)));
if (chosen.length === 0) {
  console.error(`No race is named so. Use a word from:\n${RACES.map(([name]) => name).join("\n")}`);
  process.exit(2);
}
if (chosen.some(([name]) => name.startsWith("Real hosts"))) {
  (await import("../scripts/run.js")).run(process.execPath, ["test/hosts/install-hosts.js"]);
}

for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => process.exit(1));
console.log("| Race | Counted | Result |\n|---|---|---|");
for (const [name, race] of chosen) {
  tally.processes = 0;
  try {
    const counts = Object.entries({ ...(await race()), ...tally }).filter(([, count]) => count > 0);
    console.log(`| ${name} | ${counts.map(([what, count]) => `${Math.round(count)} ${what}`).join(", ")} | holds |`);
  } catch (error) {
    console.log(`| ${name} | | FAILS |`);
    console.error(error);
    process.exitCode = 1;
  } finally {
    endAll();
  }
}
