import assert from "node:assert/strict";
import { test } from "node:test";
import { ABORT } from "../../src/engine/mode.ts";
import { MENU_MODES } from "../../src/loader/catalog.ts";
import { loadMode } from "../../src/loader/load.ts";

// The engine can leave a step only by a declared route, so what holds for this graph holds for every run.

function reachable(mode, from, without = () => false) {
  const seen = new Set([from]);
  for (const name of seen) {
    if (name === ABORT || without(name)) continue;
    for (const target of Object.values(mode.steps[name].routes)) seen.add(target);
  }
  return seen;
}

for (const mode of await Promise.all(MENU_MODES.map((name) => loadMode(name)))) {
  const steps = Object.entries(mode.steps);
  const isEnd = (name) => mode.steps[name]?.kind === "end";

  test(`${mode.name}: every route and option leads to a step, and every step has its phase`, () => {
    for (const [name, step] of steps) {
      for (const target of Object.values(step.routes))
        assert.ok(target === ABORT || target in mode.steps, `${name} → ${target}`);
      for (const option of Array.isArray(step.options) ? step.options : [])
        assert.ok(option in step.routes, `${name}: ${option}`);
      if (step.phase) assert.ok(mode.graph.phases.includes(step.phase), name);
    }
  });

  test(`${mode.name}: every step can be reached, and the end can be reached from each`, () => {
    const found = reachable(mode, mode.graph.start);
    assert.deepEqual(
      steps.map(([name]) => name).filter((name) => !found.has(name)),
      [],
    );
    assert.deepEqual(
      steps.map(([name]) => name).filter((name) => ![...reachable(mode, name)].some(isEnd)),
      [],
    );
  });

  // A survey has no hypothesis for GATE_3, and research's light way is not the one that starts at `scope`.
  for (const gate of mode.gates.filter((id) => id !== "GATE_3")) {
    test(`${mode.name}: no path reaches the end around ${gate}`, () => {
      const decides = (name) => [mode.steps[name]?.gate, ...(mode.steps[name]?.alsoDecides ?? [])].includes(gate);
      // Dev's look.again goes back to the step that was interrupted, so it leads nowhere new. `draft` is the light way.
      // Dev's `replan` goes by the phase, which the last test covers.
      const stops = (name) => decides(name) || ["look.again", "draft", "replan"].includes(name);
      assert.deepEqual(
        [...reachable(mode, mode.name === "research" ? "scope" : mode.graph.start, stops)].filter(isEnd),
        [],
      );
    });
  }

  test(`${mode.name}: a failed gate gets to its next step only through a new verdict or a person's override`, () => {
    for (const [name, step] of steps.filter(([, { gate }]) => gate)) {
      // Dev's brief.review gives a new verdict on scope, design and plan together.
      const stops = (other) =>
        mode.steps[other]?.gate === step.gate || [`${name}.blocked`, "brief.review", "replan"].includes(other);
      for (const route of Object.keys(step.routes).filter((each) => each !== "pass")) {
        assert.ok(!reachable(mode, step.routes[route], stops).has(step.routes.pass), `${name} by ${route}`);
      }
    }
  });
}

test("dev: replan changes only the plan once scope and design have passed, and starts over before that", async () => {
  const { route } = (await loadMode("dev")).definition.steps.replan;
  const from = (phase, plan) => route({ state: { plan }, session: { phase } });
  assert.deepEqual([from("SCOPE", {}), from("DESIGN", {}), from("PLAN", null)], ["begin", "begin", "begin"]);
  assert.deepEqual([from("PLAN", {}), from("VERIFY", {})], ["change", "change"]);
});
