// The context budget is for eleven roles and thirteen skills, so it is measured with that many.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { readSource } from "../../../src/install/source.ts";
import { TARGETS } from "../../../src/install/targets.ts";
import { put } from "../../install/support.js";

const BUDGET_BYTES = 1100;

/** Adds copies of a worker and of a skill to an install, as the installer would render them. Returns the skills' names. */
export function fillToFullSize(host, { home, env }) {
  const source = readSource();
  const fill = (pages, size, kind) =>
    Array.from({ length: Math.max(size, pages.length) }, (_, n) => pages[n] ?? { ...pages[0], name: `${kind}-${n}` });
  const agents = fill(source.agents, 11, "cs-scientist-worker");
  const skills = fill(source.skills, 13, "another-skill");
  const target = TARGETS.find(({ id }) => id === host);
  const machine = { platform: process.platform, env, home, node: process.execPath, stateDir: home };
  for (const { path, content } of target.render({ ...source, agents, skills }, machine)) {
    const full = join(target.configDir(machine), path);
    if (!existsSync(full)) put(full, content);
  }
  return skills.map(({ name }) => name);
}

export function assertWithinBudget(t, bare, installed, budget = BUDGET_BYTES) {
  assert.equal(installed.length, bare.length);
  for (const [index, { raw }] of installed.entries()) {
    const growth = Buffer.byteLength(raw) - Buffer.byteLength(bare[index].raw);
    t.diagnostic(`request ${index + 1} grew by ${growth} bytes`);
    assert.ok(growth <= budget, `${growth} bytes`);
  }
}
