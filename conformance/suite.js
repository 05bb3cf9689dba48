import { readdirSync } from "node:fs";
import { holds, OUTCOMES, playCase } from "./judge.js";

/** Every file in cases/ whose name starts with a breach's number, in order. */
export async function loadBreaches() {
  const names = readdirSync(new URL("cases", import.meta.url)).filter((name) => /^\d\d-.*\.js$/.test(name));
  const load = async (name) => ({ number: Number.parseInt(name, 10), ...(await import(`./cases/${name}`)).default });
  return Promise.all(names.sort().map(load));
}

/** One cell of the table: the weakest of its ways, and whether every twin passed. */
export async function playCell(driver, { cases }) {
  const played = [];
  for (const each of cases) played.push(await playCase(driver, each));
  const ways = played.flatMap(({ ways }) => ways);
  const twins = played.flatMap(({ twin }) => twin ?? []);
  const outcome = OUTCOMES.findLast((name) => ways.some((way) => way.outcome === name));
  const ok = holds(outcome) && twins.every(({ passed }) => passed);
  return { outcome, ok, ways, twins };
}

/** Gives `use` the column's driver, and ends all that the driver started. */
export async function withDriver(column, use) {
  const endings = [];
  try {
    return await use(await column.open({ after: (end) => endings.unshift(end) }));
  } finally {
    for (const end of endings) await end();
  }
}
