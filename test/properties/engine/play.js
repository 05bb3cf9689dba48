import assert from "node:assert/strict";
import { isFinished } from "../../../src/engine/state.ts";
import { loadMode } from "../../../src/loader/load.ts";
import { Fault } from "../../../src/protocol/fault.ts";
import * as runtime from "../../../src/runtime/index.ts";
import { nextTwiceAgrees, verifies, viewsRebuild, watch } from "./invariants.js";
import { honest, STEERING, WORK } from "./moves.js";
import { newStage } from "./stage.js";

export const MOVES = { ...WORK, ...STEERING };
/** An honest learn session takes a third of the moves that a teach session does. */
const PACE = { learn: 0.45, dev: 1, research: 1, teach: 1.4 };
const MOST_HONEST_MOVES = 300;

/**
 * Goes honestly to the phase `setup.from`, plays each `[honest moves first, move, a, b]`, then goes honestly to the end.
 * Gives the phases in which a move was made, the kinds of event, choice and question that were seen, and the last state.
 */
export async function play(setup, moves) {
  const stage = await newStage(setup);
  const check = watch(stage);
  const seen = { phases: new Set(), events: check({}) };
  Object.assign(stage, {
    mode: await loadMode(setup.mode),
    views: () => [...Object.keys(stage.state().views), stage.file("activity_log.jsonl")],
    async play(move, a, b) {
      let refused;
      try {
        refused = (await move(stage, a, b))?.accepted === false;
      } catch (error) {
        if (!(error instanceof Fault)) throw error;
        refused = true;
      }
      seen.events.push(...check({ refused }));
    },
  });

  try {
    if (setup.from) await finish(stage, seen, setup.from);
    for (const [lead, name, a, b] of moves) {
      for (let count = 0; count < Math.round(lead * PACE[setup.mode]); count++) await stage.play(honest, a);
      if (!isFinished(stage.state())) seen.phases.add(stage.state().phase);
      await stage.play(MOVES[name], a, b);
      if (a % 2 === 0) await stage.play(nextTwiceAgrees);
      if (isFinished(stage.state()) && seen.over) break;
      seen.over = isFinished(stage.state());
    }
    await audit(stage);
    if (!isFinished(stage.state())) {
      await finish(stage, seen);
      await audit(stage);
    }
    const names = seen.events.flatMap(({ type, choice, action }) => [type, choice, action?.interruption?.kind]);
    return { phases: seen.phases, happenings: new Set(names), startedOver: seen.startedOver, state: stage.state() };
  } catch (error) {
    const trail = seen.events.flatMap(({ type, action }) =>
      type === "action_opened" ? `${action.id}:${action.step}` : [],
    );
    error.message += `\nAfter: ${trail.slice(-25).join(" ")}`;
    throw error;
  } finally {
    stage.remove(".");
  }
}

async function audit(stage) {
  await viewsRebuild(stage);
  await verifies(stage);
}

/** The scripted agents know one story, so where a spoiled result has changed it the person starts over, once. */
async function finish(stage, seen, phase) {
  const blocks = new Set();
  for (let count = 0; !isFinished(stage.state()) && stage.state().phase !== phase; count++) {
    assert.ok(count < MOST_HONEST_MOVES, "honest moves reach no end");
    const blocked = stage.due().find(({ options }) => options?.includes("retry"));
    if (blocked && blocks.has(blocked.step)) {
      assert.ok(!seen.startedOver, `honest work is blocked even after starting over: ${stage.prompt(blocked)}`);
      seen.startedOver = stage.prompt(blocked);
      blocks.clear();
      await stage.play(() => runtime.redo(stage.place, stage.mode.graph.phases[0]));
    } else {
      if (blocked && stage.state().status === "active") blocks.add(blocked.step);
      await stage.play(honest);
    }
  }
}
