// Every property runs through here. `npm run fuzz` sets the seed and the scale, and collects the rows.
import { appendFileSync } from "node:fs";
import fc from "fast-check";

export const SEED = Number(process.env.FUZZ_SEED ?? 1);
export const SCALE = Number(process.env.FUZZ_SCALE ?? 1);

/** `runs` is the number of cases in `npm test`. */
export async function holds(t, runs, property, options = {}) {
  const details = await fc.check(property, { seed: SEED, numRuns: Math.ceil(runs * SCALE), ...options });
  record(t, details.numRuns, !details.failed);
  if (details.failed) throw new Error(fc.defaultReportMessage(details), { cause: details.errorInstance });
}

export function record({ name }, cases, held) {
  if (process.env.FUZZ_ROWS)
    appendFileSync(process.env.FUZZ_ROWS, `| ${name} | ${cases} | ${held ? "holds" : "FAILS"} |\n`);
}

/** One of a list, by any whole number. */
export function pick(list, number) {
  return list[number % list.length];
}
