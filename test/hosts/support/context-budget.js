import assert from "node:assert/strict";

const BUDGET_BYTES = 1100;

export function assertWithinBudget(t, bare, installed, budget = BUDGET_BYTES) {
  assert.equal(installed.length, bare.length);
  for (const [index, { raw }] of installed.entries()) {
    const growth = Buffer.byteLength(raw) - Buffer.byteLength(bare[index].raw);
    t.diagnostic(`request ${index + 1} grew by ${growth} bytes`);
    assert.ok(growth <= budget, `${growth} bytes`);
  }
}
