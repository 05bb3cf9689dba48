// npm run bench:view: how long Chromium takes to load the page at 10,000 journal lines, against a small session.
import { appendFileSync, rmSync } from "node:fs";
import { MANUAL } from "../src/protocol/action.ts";
import { pause, resume } from "../src/runtime/index.ts";
import { encodeLine } from "../src/store/journal.ts";
import { journalFile } from "../src/store/project.ts";
import { readJournal } from "../src/store/replay.ts";
import { sessionStateFile } from "../src/store/user-state.ts";
import { serve } from "../src/viewer/server/index.ts";
import { open } from "../test/support/project.js";
import { launch } from "../test/viewer/chromium.js";
import { report } from "./measure.js";

const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 11);

/** A learn session, lengthened by repeating the lines of a pause and a resume. */
async function sessionOf(length) {
  const { place, runTo } = await open();
  await runTo("task01.evaluate");
  await pause(place);
  await resume(place, MANUAL);
  const { lines } = readJournal(place);
  const from = lines.length;
  while (lines.length < length) {
    const { commit, hash } = lines.at(-1);
    const { sum, ...repeated } = lines.at(-2).commit;
    lines.push(encodeLine({ ...repeated, at: commit.at, seq: commit.seq + 1, prev: hash }));
  }
  for (const { text } of lines.slice(from)) appendFileSync(journalFile(place), `${text}\n`);
  rmSync(sessionStateFile(place, ""), { recursive: true });
  return place;
}

const viewers = [await serve(await sessionOf(0)), await serve(await sessionOf(10_000))];
const browser = await launch();
const page = await browser.newPage();
const times = [[], []];
// The viewer keeps the lines of the session that it read last, so taking turns makes every load check its whole journal.
for (let round = 0; round < ROUNDS; round++) {
  for (const [at, { url }] of viewers.entries()) {
    await page.goto("about:blank");
    const response = await page.goto(url);
    if (!response.ok()) throw new Error(await response.text());
    times[at].push(await page.evaluate(() => performance.getEntriesByType("navigation")[0].loadEventStart));
  }
}
await browser.close();
for (const viewer of viewers) viewer.close();

const median = (list) => list.toSorted((a, b) => a - b)[list.length >> 1];
const [small, long] = times.map(median);
console.log(`Medians: small ${small.toFixed(0)} ms, long ${long.toFixed(0)} ms`);
console.log(`First loads: small ${times[0][0].toFixed(0)} ms, long ${times[1][0].toFixed(0)} ms\n`);
report([["Page load at 10,000 journal lines, against a small session", long / small, 5]]);
