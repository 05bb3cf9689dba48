// What agents and people can do to a session. A move takes two numbers and reads them against whatever is open,
// so any list of moves can be played on any session, and shrunk. One that does not apply does nothing.
import assert from "node:assert/strict";
import { isRuntimeAction, MANUAL } from "../../../src/protocol/action.ts";
import * as runtime from "../../../src/runtime/index.ts";
import { perform } from "../../../src/runtime/perform.ts";
import { verdictFor } from "../../support/learn-agent.js";
import { NOTES } from "../../support/teach-agent.js";
import { pick } from "../seeded.js";
import { spoilJson, spoilLines, TEXTS } from "./spoil.js";

const STRANGER = { kind: "headless", host: "claude", token: "stranger", scope: "stranger" };
const COUNCIL = { brief: "Three ways would do.", options: ["First", "Second", "Third"] };

/** The next thing that someone who wants the work done would do. */
export async function honest(stage, a = 0) {
  const { status, driver } = stage.state();
  if (status === "paused" || driver?.token === STRANGER.token) return runtime.resume(stage.place, MANUAL);
  const action = stage.due().find(isRuntimeAction) ?? pick(stage.due(), a);
  if (!action) return;
  if (isRuntimeAction(action)) return perform(stage.place, action.id);
  if (action.kind === "human_gate") return runtime.answer(stage.place, action.id, MANUAL, stage.answerFor(action));
  return stage.deliver(action.id, stage.workFor(action));
}

const onDue = (kind, move) => (stage, a, b) => {
  const action = pick(
    stage.due().filter((each) => each.kind === kind),
    a,
  );
  return action && move(stage, action, a, b);
};
const onAgent = (move) => onDue("invoke_agent", move);
const onQuestion = (move) => onDue("human_gate", move);

/** Hands in honest work with the changes that `alter` returns. */
const altered = (alter) =>
  onAgent((stage, action, a, b) => {
    const work = stage.workFor(action);
    return stage.deliver(action.id, { ...work, ...alter(work, a, b, action, stage) });
  });

function failing(prompt, b) {
  const reply = verdictFor(prompt, pick(["method", "domain", "method"], b));
  if (b % 3 < 2) return reply;
  return reply.replace("VERDICT: FAIL", "VERDICT: HUMAN_REQUIRED").replace("QUESTIONS: none", "QUESTIONS: Which?");
}

const failCritic = altered((_work, _a, b, action, stage) =>
  action.role === "cs-scientist-critic" ? { reply: failing(stage.prompt(action), b) } : {},
);

/** Goes on honestly until `wanted` is due, so that a move meant for it is not wasted. */
const at = (wanted, move) => async (stage, a, b) => {
  for (let tries = 0; tries < 4 && !stage.due().some(wanted); tries++) await stage.play(honest);
  return move(stage, a, b);
};
const isCritic = ({ role }) => role === "cs-scientist-critic";

const thrice = (move) => async (stage, a, b) => {
  for (let count = 0; count < 3; count++) await stage.play(move, a, b);
};

const garbage = altered((work, _a, b) => ({ [work.result ? "result" : "reply"]: pick(TEXTS, b) }));
const failedCall = onAgent((stage, { id }, _a, b) =>
  runtime.fail(stage.place, id, MANUAL, { reason: pick(["threw", "timeout", "null"], b) }),
);

/** Moves of agents and drivers. */
export const WORK = {
  spoiled: altered(({ result, reply }, a, b) =>
    result ? { result: spoilJson(result, a, b) } : { reply: spoilLines(reply, a, b) },
  ),
  garbage,
  garbageThrice: thrice(garbage),
  noFiles: altered(() => ({ files: {} })),
  noResult: altered(() => ({ result: undefined, reply: undefined })),
  givesUp: altered((_work, a, b) => ({
    result: JSON.stringify({ status: pick(["blocked", "needs_input"], a), reason: pick(TEXTS, b), question: "Which?" }),
  })),
  council: altered(({ result }) => result && { result: JSON.stringify({ ...JSON.parse(result), council: COUNCIL }) }),
  failingVerdict: at(isCritic, failCritic),
  override: at(isCritic, async (stage, a) => {
    await stage.play(failCritic, a, 2);
    while (stage.state().fanning && stage.state().status === "active" && stage.due().some(isCritic))
      await stage.play(honest);
    const question = stage.due().find(({ options }) => options?.includes("override"));
    if (question) await runtime.answer(stage.place, question.id, MANUAL, "override");
  }),
  usedInstance: at(
    isCritic,
    altered((_work, _a, b, _action, stage) => ({ instance: pick(stage.usedInstances(), b) })),
  ),
  oddInstance: altered((_work, _a, b) => ({ instance: pick([undefined, ...TEXTS], b) })),
  claim: onAgent((stage, { id }) => runtime.claim(stage.place, id, MANUAL)),
  failedCall,
  failedCallThrice: thrice(failedCall),
  refusedCall: onAgent(async (stage, { id, instance, resume }, a, b) => {
    const detail = pick(TEXTS, a);
    await runtime.refuse(stage.place, id, MANUAL, { instance: instance ?? resume ?? `refused-${id}`, detail });
    if (b % 4) await runtime.answer(stage.place, stage.due().at(-1).id, MANUAL, pick(["retry", "pause", "Not so."], b));
  }),
  postponedCall: onAgent((stage, { id }) => runtime.postpone(stage.place, id, MANUAL, { reason: "a usage limit" })),
  lostInstance: onAgent((stage, { id }) => runtime.loseInstance(stage.place, id, MANUAL)),
  async second(stage, a) {
    const id = `a${1 + (a % (stage.state().actionCount + 2))}`;
    if (stage.due().some((action) => action.id === id)) return;
    await runtime.submit(stage.place, id, MANUAL, { instance: "late", reply: "VERDICT: PASS" });
    assert.fail(`${id} was not due, and took a result`);
  },
  stranger: onAgent(async (stage, action) => {
    await runtime.submit(stage.place, action.id, STRANGER, stage.workFor(action));
    assert.fail(`${action.id} took a result from a driver that had not claimed it`);
  }),
};

/** Moves of the person. */
export const STEERING = {
  option: at(
    ({ options }) => options,
    onQuestion((stage, { id, options }, _a, b) => {
      const option = pick(options?.filter((word) => word !== "abort") ?? ["skip", "stop", "Why?"], b);
      return runtime.answer(stage.place, id, MANUAL, option);
    }),
  ),
  oddAnswer: at(
    ({ kind }) => kind === "human_gate",
    onQuestion((stage, { id }, _a, b) => runtime.answer(stage.place, id, MANUAL, pick(TEXTS, b))),
  ),
  answerAnything: (stage, a) => runtime.answer(stage.place, `a${a % (stage.state().actionCount + 2)}`, MANUAL, "1"),
  pause: ({ place }) => runtime.pause(place),
  resume: ({ place }, a) => runtime.resume(place, pick([MANUAL, STRANGER], a)),
  hint: ({ place }, a) => runtime.hint(place, pick(TEXTS, a)),
  interject: ({ place }, a) => runtime.interject(place, MANUAL, pick(TEXTS, a)),
  goal(stage, a, b) {
    const text = pick([...stage.state().goals.map((goal) => goal.text), ...TEXTS], b);
    return runtime.changeGoal(stage.place, { verb: pick(["add", "done", "block"], a), text, reason: pick(TEXTS, a) });
  },
  ref: (stage, a) => runtime.ref(stage.place, pick([NOTES, "papers/study.md", "absent.md"], a), stage.root),
  redo: (stage, a) => runtime.redo(stage.place, pick([...stage.mode.graph.phases, "constructor"], a)),
  redoReached(stage, a) {
    const phases = stage.mode.graph.phases;
    return runtime.redo(stage.place, pick(phases.slice(0, phases.indexOf(stage.state().phase) + 1).reverse(), a % 3));
  },
  async ask(stage, a, b) {
    const id = await runtime.ask(stage.place, pick(TEXTS, a), pick([MANUAL, null], a));
    if (b % 4) await stage.play(() => runtime.submit(stage.place, id, MANUAL, { reply: pick(TEXTS, b) }));
  },
  async editArtifact(stage, a, b) {
    const path = pick(Object.keys(stage.state().artifacts), a);
    if (!path || !stage.has(path)) return;
    if (b % 4 === 0) stage.remove(path);
    else stage.write(path, `${stage.read(path)}\n// Edited.\n`);
    if (b % 3 === 0) return;
    await stage.play(() => runtime.look(stage.place));
    const question = stage.due().find(({ options }) => options?.includes("rejudge"));
    if (question && b % 2) await runtime.answer(stage.place, question.id, MANUAL, "rejudge");
  },
  editView(stage, a, b) {
    const path = pick([stage.file("goals.md"), stage.file("goals.md"), ...stage.views()], a);
    stage.write(
      path,
      spoilLines(stage.read(path), a, b).replace(b % 2 ? "- [ ]" : "Goal\n", b % 2 ? "- [x]" : "Goal\nNo. "),
    );
    return runtime.look(stage.place);
  },
  async repair({ place }) {
    await runtime.repair(place);
  },
  abort: ({ place }, a) => (a % 6 === 0 ? runtime.abort(place) : undefined),
};
