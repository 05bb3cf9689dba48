// What must hold after every move. It reads the files as another program would, and keeps a tally of its own.
import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { emptyState, isFinished } from "../../../src/engine/state.ts";
import { Turn } from "../../../src/engine/turn.ts";
import * as runtime from "../../../src/runtime/index.ts";
import { verify } from "../../../src/runtime/verify/index.ts";
import { worldOf } from "../../../src/runtime/world.ts";
import { readCheckpoint } from "../../../src/store/checkpoint.ts";
import { sessionDir } from "../../../src/store/project.ts";
import { sessionStateFile } from "../../../src/store/user-state.ts";
import { applyCommit } from "../../support/apply-commit.js";

const TAKINGS = ["result_accepted", "answer_accepted", "facts_recorded", "artifact_accepted", "gate_judged"];

/** Returns the check to make after each move, which gives the events that the move added. */
export function watch(stage) {
  const tally = {
    actions: new Map(),
    closed: new Set(),
    workers: new Map(),
    verdicts: new Map(),
    overrides: new Map(),
  };
  const { topic } = stage.state();
  let folded = emptyState();
  let read = 0;

  return ({ refused }) => {
    const journal = stage.read(stage.file("journal.jsonl"));
    const commits = journal.slice(read).split("\n").filter(Boolean).map(JSON.parse);
    read = journal.length;
    const events = commits.flatMap((commit) => commit.events);
    if (refused)
      assert.deepEqual(
        events.filter(({ type }) => TAKINGS.includes(type)),
        [],
        "a refused move took something",
      );
    if (commits.length === 0) return events;

    for (const event of events) count(stage, tally, event);
    folded = commits.reduce(applyCommit, folded);
    assert.equal(JSON.stringify(readCheckpoint(stage.place).state), JSON.stringify(folded), "the checkpoint differs");
    assert.equal(folded.actions.length === 0, isFinished(folded), "something is open exactly until the end");

    const view = stage.view();
    assert.match(view.next_action, /\S/);
    assert.equal(view.topic, topic);
    assert.ok(
      stage.read(stage.file("goals.md")).startsWith(`# Session Goals\n\n## Primary Goal\n${topic}\n\n## Active`),
    );
    for (const [gate, status] of Object.entries(view.gates)) if (status === "pass") earned(stage, tally, folded, gate);
    if (folded.status === "completed") admitsOverrides(tally, folded);
    return events;
  };
}

function count(stage, { actions, closed, workers, verdicts, overrides }, event) {
  const action = actions.get(event.id ?? event.action);
  switch (event.type) {
    case "action_opened": {
      const { id, kind, prompt } = event.action;
      assert.ok(!actions.has(id), `${id} is used twice`);
      actions.set(id, { ...event.action });
      // The runtime catches what its own work throws, and shows it to the person.
      if (kind === "human_gate") assert.doesNotMatch(stage.read(stage.file(prompt.path)), /^\s+at .*\.ts:\d+/m);
      break;
    }
    case "instance_assigned":
      if (!workers.has(event.instance)) workers.set(event.instance, event.id);
      if (action) action.instance = event.instance;
      break;
    case "result_accepted":
    case "answer_accepted":
    case "facts_recorded":
    case "action_withdrawn":
      assert.ok(action && !closed.has(event.id), `${event.id} was not open for ${event.type}`);
      closed.add(event.id);
      action.result = event.result;
      if (event.type === "answer_accepted" && action.options) assert.ok(action.options.includes(event.choice));
      if (event.choice === "override") overrides.set(action.step.replace(/\.blocked$/, ""), action.gateId);
      break;
    case "gate_judged": {
      // A fan-out's verdicts stand together, until a branch is judged again or another step takes the gate over.
      const others = (verdicts.get(event.gate) ?? []).filter(
        (each) => each.action.step === action.step && each.action.branch !== action.branch,
      );
      verdicts.set(event.gate, [...others, { ...event, action }]);
    }
  }
}

function earned(stage, { verdicts, workers }, state, gate) {
  const standing = (verdicts.get(gate) ?? []).filter(
    ({ action }) => !action.branch || state.fanOuts[action.step].branches.includes(action.branch),
  );
  assert.ok(standing.length > 0, `${gate} passed with no verdict`);
  for (const { action, artifacts } of standing) {
    const where = `${gate} is "pass" on ${action.id}`;
    assert.equal(action.role, "cs-scientist-critic", where);
    assert.match(stage.read(stage.file(action.result.path)), /^VERDICT: PASS[ .]*$/m, where);
    if (action.instance) assert.equal(workers.get(action.instance), action.id, `${where}, whose critic was not new`);
    assert.deepEqual(
      boundNow(stage, state, action),
      artifacts.map(({ hash }) => hash),
      `${where}, for an earlier artifact`,
    );
  }
}

/** What a verdict at that step would be bound to now. */
function boundNow(stage, state, action) {
  const turn = new Turn(state, state.updatedAt, worldOf(stage.place, state.settings), stage.mode);
  return turn.within(action.branch, () => stage.mode.steps[action.step].artifacts(turn)).map(({ hash }) => hash);
}

/** An override stands until its gate is judged again. */
function admitsOverrides({ overrides, verdicts }, { outcome, gates }) {
  assert.match(outcome, /^SUCCESS:/);
  const failed = Object.keys(gates).filter((gate) => gates[gate] === "fail");
  if (failed.length > 0) assert.match(outcome, /override: /, `${failed} failed`);
  for (const [step, gate] of overrides) {
    const stands = verdicts.get(gate).some(({ action, verdict }) => action.step === step && verdict !== "PASS");
    if (stands && gates[gate] !== "pending")
      assert.ok(outcome.includes(`override: ${gate}`), `${outcome} hides ${gate}`);
  }
}

export async function nextTwiceAgrees({ place }) {
  const [first, second] = [await runtime.look(place), await runtime.look(place)];
  assert.deepEqual(second.actions, first.actions);
  assert.ok(first.actions.length > 0 || first.outcome, "nothing is open, and there is no outcome");
}

/** Deletes every view and has them written from the journal alone. */
export async function viewsRebuild(stage) {
  const paths = stage.views();
  const written = paths.map(stage.read);
  for (const path of paths) stage.remove(path);
  rmSync(sessionStateFile(stage.place, "checkpoint.json"));
  await runtime.repair(stage.place);
  for (const [at, path] of paths.entries()) assert.equal(stage.read(path), written[at], `${path} is rebuilt otherwise`);
}

export async function verifies({ place, root }) {
  assert.deepEqual((await verify({ dir: sessionDir(place), root })).problems, []);
}
