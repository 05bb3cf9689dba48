// Many processes at one session, or at one project, in the same instant.
import assert from "node:assert/strict";
import { next } from "../../src/runtime/index.ts";
import { begin, handIn, SUCCESS } from "../../test/support/cast.js";
import { newProject, QUESTION } from "../../test/support/project.js";
import { acceptedOnce, history, notesOf, READERS, reading, sawWholeState, succeeded, verified } from "./checks.js";
import { together } from "./processes.js";

const LOST =
  /^(Action a\d+ is closed, and an action takes one result\..*Run: cs-scientist next|Session \S+ is completed\.)/;

/** At each step `size` processes hand in the open actions, while `aside` more steer and as many again read. */
export async function crowd(mode, { size, aside, from, rounds = Infinity }) {
  const session = await begin(mode);
  const { place } = session;
  if (from) await session.runTo(from);
  const count = { actions: 0, branches: 0, answers: 0, refusals: 0, steered: 0, reads: 0 };
  for (let round = 0; round < rounds; round++) {
    const { actions } = await next(place);
    if (actions.length === 0) break;
    const calls = [
      ...times(size, (at) => handIn(session, actions[at % actions.length], `racer-${at}`)),
      ...times(aside, (at) => steering(place, `words-${round}-${at}.`, at)),
      ...times(aside, (at) => reading(READERS[at % READERS.length], place)),
    ];
    const ended = await together(session, rotated(calls, round * 7));
    for (const { id } of actions) {
      count.refusals += oneWon(
        place,
        ended.filter((call) => call.id === id),
      );
    }
    for (const call of ended.filter(({ words }) => words)) count.steered += wasKept(session, call);
    for (const call of ended.filter(({ args }) => READERS.includes(args[0]))) sawWholeState(call, place);
    count.actions += actions.length;
    count.branches += actions.length > 1 ? actions.length : 0;
    count.answers += actions.filter(({ action }) => action === "human_gate").length;
    count.reads += aside;
  }
  if (rounds === Infinity) assert.match(session.state().outcome, SUCCESS);
  await verified(session, ...(rounds === Infinity ? ["--strict"] : []));
  return count;
}

/** Every start has the same topic and name. `list` and `verify` look on. */
export async function starts({ size, aside }) {
  const project = newProject();
  const first = await begin("learn", { project });
  const ended = await together(project, [
    ...times(size, () => ({ args: ["start", "learn", QUESTION, "--name", "pack", "--json"] })),
    ...times(aside, (at) => ({ args: [at % 2 ? "verify" : "list", "--json"] })),
  ]);
  for (const call of ended) succeeded(call);
  for (const list of ended.filter(({ args }) => args[0] === "list")) allAreActive(list);
  const ids = [first.place.id, ...ended.slice(0, size).map((call) => call.json().session)];
  const memories = ids.map((id) => history({ root: project.root, id }).at(-1).state.memory);
  assert.equal(new Set(ids).size, size + 1, "Two starts share a session");
  assert.equal(new Set(memories.map(({ name }) => name)).size, size + 1, "Two sessions share an output folder");
  for (const { source } of memories) assert.equal(project.read(source), QUESTION);
  assert.equal((await verified(project, "--strict")).length, size + 1);
  return { sessions: size };
}

export function allAreActive(list) {
  const odd = list.json().sessions.filter(({ status }) => status !== "active");
  assert.deepEqual(odd, [], "list showed a session that was half made");
}

export function times(count, make) {
  return Array.from({ length: count }, (_, at) => make(at));
}

/** Those that start first tend to win, so each round has another order. */
function rotated(calls, by) {
  return calls.map((_, at) => calls[(at + by) % calls.length]);
}

function steering({ id }, words, at) {
  return { words, args: [...(at % 2 ? ["goal", "add"] : ["hint"]), words, "--session", id] };
}

function oneWon(place, calls) {
  const [{ id }] = calls;
  const winners = calls.filter(({ code }) => code === 0);
  assert.equal(winners.length, 1, `${winners.length} won ${id}:\n${calls.map(({ stderr }) => stderr).join("")}`);
  for (const loser of calls.filter(({ code }) => code !== 0)) {
    assert.equal(loser.code, 1, loser.stderr);
    assert.match(loser.json().error, LOST);
  }
  assert.ok(acceptedOnce(place).includes(id), `${id} was won and is not in the journal`);
  const named = history(place)
    .flatMap(({ events }) => events)
    .filter((event) => event.id === id && event.instance);
  assert.ok(named.length > 0 || !winners[0].instance, `The journal names no author of ${id}`);
  for (const { instance } of named) assert.equal(instance, winners[0].instance, `A loser is the author of ${id}`);
  return calls.length - 1;
}

/** Only the session's end may refuse it. */
function wasKept(session, call) {
  if (call.code === 1 && /is completed\./.test(call.stderr)) return 0;
  succeeded(call);
  const kept = call.args[0] === "hint" ? notesOf(session) : session.state().goals.map(({ text }) => text);
  assert.equal(kept.filter((text) => text.trim() === call.words).length, 1, `${call.args.join(" ")} was lost`);
  return 1;
}
