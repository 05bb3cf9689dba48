import { parseArgs } from "node:util";
import { COLUMNS } from "./columns.js";
import { loadBreaches, playCell, withDriver } from "./suite.js";

const { values } = parseArgs({
  options: { breach: { type: "string" }, column: { type: "string" }, verbose: { type: "boolean" } },
});
const chosen = (list, id) => !list || list.split(",").includes(String(id));
const breaches = (await loadBreaches()).filter(({ number }) => chosen(values.breach, number));
for (const column of COLUMNS.filter(({ id }) => chosen(values.column, id))) {
  await withDriver(column, async (driver) => {
    for (const breach of breaches) {
      const cell = await playCell(driver, breach);
      console.log(breach.number, column.id, JSON.stringify(cell, null, 1));
      if (!cell.ok) process.exitCode = 1;
    }
  });
}
