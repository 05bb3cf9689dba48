import assert from "node:assert/strict";
import { chmodSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { DEFAULTS, LIMITS } from "../../src/protocol/settings.ts";
import { openAtAngles } from "../../test/hosts/support/angles.js";
import { newProject, open } from "../../test/support/project.js";
import { CONFIG, capped, exited } from "./capped.js";
import { assertEnded, TREE } from "./tree.js";

const HONEST = `exec "$NODE" "$STAND_IN"`;

export const calls = {
  past: [
    { key: "agent_seconds", what: "Agent whose children ignore SIGTERM (limit 2 s)", run: outlast },
    { key: "parallel_agents", what: "8 branches due at once", run: crowd },
    { key: "max_calls", what: "The 151st call", run: callTooOften },
    { key: "budget_usd", what: "$0.25 at $0.10 a call", run: overspend },
  ],
};

/** Runs headless, with `script` as the host. It is not measured. */
function resume(session, script, ...flags) {
  session.write("host/claude", `#!/bin/sh\nunset NODE_OPTIONS\n${script}\n`);
  chmodSync(join(session.root, "host/claude"), 0o755);
  const env = {
    PATH: [join(session.root, "host"), process.env.PATH].join(delimiter),
    NODE: process.execPath,
    STAND_IN: fileURLToPath(new URL("host.js", import.meta.url)),
  };
  return capped(session, ["resume", "--host", "claude", ...flags], { env });
}

const callsMade = (session) => session.read("calls").replaceAll("-", "").length;

async function outlast() {
  const session = await open({ project: newProject({ [CONFIG]: '{ "limits": { "agent_seconds": 2 } }' }) });
  const run = await resume(session, `${TREE}\nwait`, "--max-calls", "1");
  assertEnded(session);
  exited(run, 1, /limits\.agent_seconds in \.cs-scientist\/config\.json/);
  session.remove(CONFIG);
  exited(await resume(session, HONEST, "--max-calls", "2"), 1, /max_calls/);
  assert.ok(Object.keys(session.state().artifacts).length > 0, "The next call's work was not accepted.");
  return run;
}

async function crowd() {
  const session = await openAtAngles();
  const run = exited(await resume(session, HONEST), 3);
  let [now, most] = [0, 0];
  for (const mark of session.read("calls")) {
    now += mark === "+" ? 1 : -1;
    most = Math.max(most, now);
  }
  assert.deepEqual([most, callsMade(session)], [LIMITS.parallel_agents, 8]);
  return run;
}

async function callTooOften() {
  const session = await open();
  while (session.state().calls < DEFAULTS.max_calls - 1) {
    await session.step((work) => Object.assign(work, { result: { status: "needs_input", question: "Which cache?" } }));
    await session.answer("The browser's.");
  }
  const run = exited(await resume(session, HONEST), 1, /150 agent calls \(max_calls\).*higher\s+--max-calls/s);
  assert.equal(callsMade(session), 1);
  exited(await resume(session, HONEST, "--max-calls", "200"), 0, /SUCCESS/);
  return run;
}

async function overspend() {
  const session = await open();
  const run = exited(await resume(session, HONEST, "--budget-usd", "0.25"), 1, /budget_usd.*higher\s+--budget-usd/s);
  assert.equal(callsMade(session), 3);
  exited(await resume(session, HONEST, "--budget-usd", "5"), 0, /SUCCESS/);
  // The plan, its critic, and a builder and an evaluator for each of three tasks: none was done twice.
  assert.equal(callsMade(session), 8);
  return run;
}
