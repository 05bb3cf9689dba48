// npm run crashes [-- WORD...]: kills the built programs, and fills their disk, at seeded points of each mode's example.
// Words pick sessions by name, such as kill-dev-2. CRASH_SEED picks other points.
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { MENU_MODES } from "../src/loader/catalog.ts";
import { injected, siteOf } from "./crash/faults.js";
import { newStage } from "./crash/stage.js";
import { cleanRun, trial } from "./crash/trial.js";
import { filled, mount, unmount } from "./crash/volume.js";

const SEED = process.env.CRASH_SEED ?? "1";
const RATE = 0.8;
const FEWEST_KILLS = 500;
const GROUPS = ["start", "next", "submit", "answer", "detached", "steering", "loop"];
const FAULTS = { kill: "SIGKILL", full: "ENOSPC, injected", volume: "A full tmpfs" };

const courses = {
  // Review's example starts from a git history, which the stage does not set up.
  ...Object.fromEntries(MENU_MODES.filter((mode) => mode !== "review").map((mode) => [mode, { mode }])),
  host: { mode: "learn", inHost: true },
};
const round = (fault, number, names = Object.keys(courses)) =>
  names.map((course) => ({ fault, course, name: `${fault}-${course}-${number}` }));
const words = process.argv.slice(2);
const sessions = [
  ...round("volume", 1, ["dev"]),
  ...round("full", 1),
  ...[1, 2, 3].flatMap((number) => round("kill", number)),
].filter(({ name }) => words.length === 0 || words.some((word) => name.includes(word)));
if (sessions.length === 0) {
  console.error(`No session's name contains ${words.join(" or ")}. Names look like kill-dev-2, full-host-1.`);
  process.exit(2);
}

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "cs-crashes-")));
const began = Date.now();
const references = {};
await eachInPairs([...new Set(sessions.map(({ course }) => course))], async (course) => {
  references[course] = await cleanRun(join(scratch, `clean-${course}`), courses[course]);
});
await eachInPairs(sessions, async (session) => {
  Object.assign(session, await play(session));
  const { name, hits, problem, refusal } = session;
  console.error(`${name}: ${refusal ?? `${hits.length} faults, ${problem ? "FAILED" : "as the clean run"}`}`);
  if (problem) console.error(`${problem}\n  last faults: ${hits.slice(-3).map(describe).join("; ")}`);
});
report();

async function play({ fault, course, name }) {
  const [folder, reference, seed] = [join(scratch, name), references[course], `${SEED} ${name}`];
  if (fault !== "volume") return trial(newStage(folder), reference, injected(fault, reference.trace, seed, RATE));
  const disk = join(folder, "disk");
  const refusal = mount(disk);
  if (refusal) return { refusal: `not run, since mounting was refused (${refusal})`, hits: [], litter: 0 };
  try {
    return await trial(newStage(folder, disk), reference, filled(disk, seed));
  } finally {
    unmount(disk);
  }
}

async function eachInPairs(items, work) {
  const waiting = [...items];
  const worker = async () => {
    while (waiting.length > 0) await work(waiting.shift());
  };
  await Promise.all(Array.from({ length: Math.min(2, availableParallelism()) }, worker));
}

function describe(hit) {
  return hit.op ? `${hit.group} ${hit.when} call ${hit.at} (${siteOf(hit)})` : hit.group;
}

function report() {
  const heads = ["Fault", "Points", ...GROUPS, "In a recovery", "Torn writes", "Sessions as the clean run"];
  const row = (cells) => console.log(`| ${cells.join(" | ")} |`);
  row(heads);
  row(heads.map(() => "---"));
  for (const [fault, title] of Object.entries(FAULTS)) {
    const own = sessions.filter((session) => session.fault === fault);
    if (own.length === 0) continue;
    const hits = own.flatMap((session) => session.hits);
    const count = (fits) => hits.filter(fits).length;
    row([
      title,
      hits.length,
      ...GROUPS.map((name) => count(({ group }) => group === name)),
      count(({ recovering }) => recovering),
      fault === "volume" ? "not counted" : count(({ when }) => when === "during"),
      own[0].refusal ?? `${own.filter(({ problem }) => !problem).length} of ${own.length}`,
    ]);
  }
  const kills = sessions.filter(({ fault }) => fault === "kill").flatMap(({ hits }) => hits);
  const litter = sessions.reduce((sum, session) => sum + session.litter, 0);
  const seconds = Math.round((Date.now() - began) / 1000);
  console.log(`\nSeed ${SEED}, Node ${process.version}, ${seconds} s. Draft files left behind: ${litter}.`);

  const failed = sessions.filter(({ problem }) => problem).map(({ name }) => name);
  const tooFew = words.length === 0 && kills.length < FEWEST_KILLS;
  if (tooFew) console.error(`Fewer than ${FEWEST_KILLS} kills struck.`);
  if (failed.length === 0) rmSync(scratch, { recursive: true, force: true });
  else console.error(`Kept in ${scratch}. Again: CRASH_SEED=${SEED} npm run crashes -- ${failed.join(" ")}`);
  process.exitCode = failed.length > 0 || tooFew ? 1 : 0;
}
