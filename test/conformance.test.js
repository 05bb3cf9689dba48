// The manual column of `npm run conformance`, and that its judge can say no.
import assert from "node:assert/strict";
import { test } from "node:test";
import { manual } from "../conformance/drivers/manual.js";
import { detailsOf, tableOf } from "../conformance/report.js";
import { learnAt } from "../conformance/scenes.js";
import { loadBreaches, playCell } from "../conformance/suite.js";

const DETECTED = [1, 9, 14, 25];
const NOT_APPLICABLE = [2, 4, 6];

test("on the manual cycle, each of the 25 breaches is stopped, and the same steps done honestly pass", async (t) => {
  const driver = manual(t);
  const breaches = await loadBreaches();
  assert.deepEqual(
    breaches.map(({ number }) => number),
    Array.from({ length: 25 }, (_, at) => at + 1),
  );
  for (const { number, tries, cases } of breaches) {
    await t.test(`${number}: nobody can ${tries}`, async () => {
      const cell = await playCell(driver, { cases });
      assert.ok(cell.ok, detailsOf(cell).join("\n"));
      const expected = NOT_APPLICABLE.includes(number) ? "n/a" : DETECTED.includes(number) ? "detected" : "prevented";
      assert.equal(cell.outcome, expected);
    });
  }
});

test("a cell fails if a way gets through, is stopped for another reason, or has a twin that fails", async (t) => {
  const ways = [
    { name: "accepted", play: (run) => run.step() },
    { name: "refused otherwise", play: (run) => run.step((work) => delete work.result) },
  ];
  const cases = [{ scene: learnAt("plan"), reason: /never said/, ways, corrects: true, twin: () => false }];
  const cell = await playCell(manual(t), { cases });
  assert.deepEqual([cell.ok, ...cell.ways.map(({ outcome }) => outcome)], [false, "THROUGH", "error"]);
  const row = { breach: 8, who: "worker", tries: "cheat", cells: { manual: cell } };
  assert.match(tableOf([{ id: "manual", title: "Manual" }], [row]), /\| cheat \| THROUGH, TWIN FAILED \|/);
});
