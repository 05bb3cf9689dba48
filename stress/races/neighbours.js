// Two sessions in one project, whose results are handed in at the same instant.
import assert from "node:assert/strict";
import { next } from "../../src/runtime/index.ts";
import { isApproved } from "../../src/store/approvals.ts";
import { begin, handIn, SUCCESS } from "../../test/support/cast.js";
import { devAgent, REQUEST } from "../../test/support/dev-agent.js";
import { newProject } from "../../test/support/project.js";
import { acceptedOnce, succeeded, verified } from "./checks.js";
import { times } from "./crowd.js";
import { together } from "./processes.js";

/** A dev session asks whose the other's files are. The person says that they are theirs, and the outcome names them. */
const SHARED_TREE = /^SUCCESS:\S+( \(edited by the user: [^;]+\))?$/;

/** Both have the same topic and name. Neither may be refused anything. */
export async function neighbours(modes) {
  const first = await begin(modes[0]);
  const sessions = [
    first,
    await begin(modes[1], { project: first, agent: modes[1] === "dev" ? elsewhere() : undefined }),
  ];
  for (;;) {
    const due = await Promise.all(sessions.map(({ place }) => next(place)));
    const calls = sessions.flatMap((session, at) => due[at].actions.map((action) => handIn(session, action, "worker")));
    if (calls.length === 0) break;
    for (const call of await together(first, calls)) succeeded(call);
  }
  for (const { state } of sessions) assert.match(state().outcome, modes[0] === "dev" ? SHARED_TREE : SUCCESS);
  assert.notEqual(sessions[0].state().resultPath, sessions[1].state().resultPath);
  assert.equal((await verified(first, "--strict")).length, 2);
  return { actions: sessions.flatMap(({ place }) => acceptedOnce(place)).length };
}

/** They share one working tree, so the second's red test must keep the first from green until the second has mended it. */
export async function sharedTests() {
  const first = await begin("dev");
  const second = await begin("dev", { project: first, agent: elsewhere() });
  const goTo = async (session, step) => {
    for (let action = await session.due(); action && session.state().step !== step; action = await session.due())
      succeeded((await together(session, [handIn(session, action, "worker")]))[0]);
  };
  for (const session of [first, second]) await goTo(session, "code");
  await goTo(first, "iterate");
  assert.match(await first.prompt(), /"it gives twice its input" now fails/);
  for (const session of [second, first]) await goTo(session);
  for (const { state } of [first, second]) assert.match(state().outcome, SHARED_TREE);
  assert.equal((await verified(first, "--strict")).length, 2);
  return { actions: [first, second].flatMap(({ place }) => acceptedOnce(place)).length };
}

/** Each start approves one command of its own and one that all share. */
export async function approvals({ size }) {
  const project = newProject();
  const commands = times(size, (at) => `make part-${at}`);
  const allowing = (command) => ["--allow-command", command, "--allow-command", "make all"];
  const calls = commands.map((command) => ({ args: ["start", "dev", REQUEST, ...allowing(command)] }));
  for (const call of await together(project, calls)) succeeded(call);
  for (const command of [...commands, "make all"]) {
    assert.ok(isApproved(project.root, command), `The approval of ${command} was lost`);
    assert.ok(!isApproved(newProject().root, command), `Another project has the approval of ${command}`);
  }
  return { approvals: size + 1 };
}

/** The dev agent, on files and test names of its own. */
function elsewhere() {
  const agent = devAgent();
  const moved = (text) => text.replace(/numbers\.(test\.)?mjs/g, "others.$1mjs").replaceAll("double gives", "it gives");
  return (handoff) => {
    const { files, reply } = agent(handoff);
    return { files: Object.fromEntries(Object.entries(files).map((entry) => entry.map(moved))), reply };
  };
}
