// Two sessions in one project, whose results are handed in at the same instant.
import assert from "node:assert/strict";
import { next } from "../../src/runtime/index.ts";
import { isApproved } from "../../src/store/approvals.ts";
import { devAgent, REQUEST } from "../../test/support/dev-agent.js";
import { newProject } from "../../test/support/project.js";
import { acceptedOnce, succeeded, verified } from "./checks.js";
import { times } from "./crowd.js";
import { together } from "./processes.js";
import { begin, handIn } from "./sessions.js";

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
  for (const { place, state } of sessions) assert.equal(state().outcome, `SUCCESS:${place.id}`);
  assert.notEqual(sessions[0].state().resultPath, sessions[1].state().resultPath);
  assert.equal((await verified(first, "--strict")).length, 2);
  return { actions: sessions.flatMap(({ place }) => acceptedOnce(place)).length };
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
