import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { MENU_MODES } from "../../src/loader/catalog.ts";
import { DEPTHS } from "../../src/protocol/settings.ts";
import { play } from "./engine/play.js";
import { sequences } from "./engine/sequences.js";
import { holds, pick, SCALE, SEED } from "./seeded.js";

/** Where moves must have landed, or the sequences prove little. */
const LATE_PHASES = {
  learn: ["BUILD", "EVALUATE"],
  dev: ["IMPLEMENT", "VERIFY"],
  research: ["TRIANGULATE", "SYNTHESIZE", "CRITIQUE"],
  teach: ["EXPLAIN", "VERIFY", "ITERATE"],
  review: ["REVIEW", "VERIFY"],
};
const DETOURS = ["givesUp", "editArtifact", "garbageThrice", "ask", "pause", "failedCall"];
const played = [];

for (const [at, [mode, depth]] of MENU_MODES.flatMap((mode) => DEPTHS.map((depth) => [mode, depth])).entries()) {
  test(`any moves keep the invariants of a ${depth} ${mode} session, and honest ones then end it`, (t) => {
    const late = LATE_PHASES[mode];
    const starts = fc.constantFrom(null, null, null, ...late);
    const property = fc.asyncProperty(fc.boolean(), starts, sequences, async (variant, from, moves) => {
      played.push({ mode, ...(await play({ mode, depth, variant, from }, moves)) });
    });
    // So few sequences could miss a short phase or a detour by chance, so one starts with each.
    const [moves] = fc.sample(sequences, { seed: SEED - at - 1, numRuns: 1 });
    const opening = [
      [0, pick(DETOURS, at), 3, 2],
      [0, "override", 0, 0],
    ];
    const examples = [[false, pick(late, at), [...opening, ...moves.slice(0, 15)]]];
    // Shrinking plays hundreds of sessions, so it is left to `npm run fuzz`.
    return holds(t, 2, property, { seed: SEED + at, examples, endOnFailure: SCALE === 1 });
  });
}

test("the sequences reached the late phases of every mode, and the engine's detours", () => {
  for (const [mode, late] of Object.entries(LATE_PHASES)) {
    const own = played.filter((each) => each.mode === mode);
    for (const phase of late)
      assert.ok(
        own.some(({ phases }) => phases.has(phase)),
        `no move in ${mode}'s ${phase}`,
      );
    assert.ok(
      own.some(({ state }) => state.status === "completed"),
      `no ${mode} session completed`,
    );
  }
  const seen = new Set(played.flatMap(({ happenings }) => [...happenings]));
  const detours =
    "result_rejected action_released status_changed ask_closed override needs_input stuck artifact_changed";
  assert.deepEqual(
    detours.split(" ").filter((name) => !seen.has(name)),
    [],
  );
  assert.ok(
    played.some(({ state }) => state.iteration > 0),
    "no session went back",
  );
  assert.ok(
    played.some(({ state }) => /override: /.test(state.outcome)),
    "no session ended with an override",
  );
});
