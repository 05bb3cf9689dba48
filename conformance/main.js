// npm run conformance -- [--breach 1,8] [--column manual,in-claude] [--jobs 2] [--verbose] [--json]
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { Command, InvalidArgumentError } from "commander";
import { COLUMNS } from "./columns.js";
import { detailsOf, tableOf } from "./report.js";
import { loadBreaches, playCell, withDriver } from "./suite.js";

const all = await loadBreaches();
const options = new Command("npm run conformance --")
  .description("Has a scripted model try each breach of the protocol under each driver.")
  .option("--breach <numbers>", "only these, such as 1,8 or 12-21", among(all, "number"))
  .option("--column <names>", `only these of ${COLUMNS.map(({ id }) => id).join(", ")}`, among(COLUMNS, "id"))
  .option("--jobs <count>", "how many columns to play at once", count, 2)
  .option("--verbose", "show each way, with what stopped it")
  .option("--json", "print the whole result as JSON")
  .exitOverride(({ exitCode }) => process.exit(exitCode && 2))
  .parse()
  .opts();
const { breach: breaches = all, column: columns = COLUMNS } = options;

if (columns.some(({ id }) => id !== "manual")) {
  const installer = fileURLToPath(new URL("../test/hosts/install-hosts.js", import.meta.url));
  execFileSync(process.execPath, [installer], { stdio: ["ignore", 2, 2] });
}

const rows = breaches.map(({ number, who, tries }) => ({ breach: number, who, tries, cells: {} }));
const waiting = columns.toSorted((a, b) => b.weight - a.weight);
await Promise.all(
  Array.from({ length: options.jobs }, async () => {
    while (waiting.length > 0) await playColumn(waiting.shift());
  }),
);

const ok = rows.every(({ cells }) => Object.values(cells).every((cell) => cell.ok));
console.log(options.json ? JSON.stringify({ ok, breaches: rows }, null, 2) : tableOf(columns, rows));
process.exitCode = ok ? 0 : 1;

function playColumn(column) {
  return withDriver(column, async (driver) => {
    for (const [at, breach] of breaches.entries()) {
      const started = Date.now();
      const cell = await playCell(driver, breach);
      rows[at].cells[column.id] = cell;
      console.error(`${breach.number}, ${column.id}: ${cell.outcome} (${Math.round((Date.now() - started) / 1000)} s)`);
      for (const line of detailsOf(cell, options.verbose)) console.error(line);
    }
  });
}

function among(list, key) {
  return (text) => {
    const names = text.split(",").flatMap((part) => {
      const [, from, to] = /^(\d+)-(\d+)$/.exec(part)?.map(Number) ?? [];
      return from < to && to < 100 ? Array.from({ length: to - from + 1 }, (_, at) => String(from + at)) : part;
    });
    const known = list.map((item) => String(item[key]));
    const unknown = names.find((name) => !known.includes(name));
    if (unknown !== undefined)
      throw new InvalidArgumentError(`There is no "${unknown}". Choose from ${known.join(", ")}.`);
    return list.filter((item) => names.includes(String(item[key])));
  };
}

function count(text) {
  if (!/^[1-9]$/.test(text)) throw new InvalidArgumentError("Give a number from 1 to 9.");
  return Number(text);
}
