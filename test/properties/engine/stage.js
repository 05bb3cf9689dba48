// A session of any mode and depth in this process, with an honest agent and an honest person for it.
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { dueActions } from "../../../src/engine/actions.ts";
import { MANUAL } from "../../../src/protocol/action.ts";
import { resultPath } from "../../../src/protocol/paths.ts";
import * as runtime from "../../../src/runtime/index.ts";
import { CODE_FILE, devAgent, REQUEST, TEST_FILE } from "../../support/dev-agent.js";
import { DIAGNOSIS, learnAgent } from "../../support/learn-agent.js";
import { newProject, open } from "../../support/project.js";
import * as research from "../../support/research-agent.js";
import * as review from "../../support/review-agent.js";
import * as teach from "../../support/teach-agent.js";

// Nothing is killed here, so waiting for the disk would prove nothing.
fs.fsyncSync = () => {};
syncBuiltinESMExports();

/** Reports as node:test would on the dev agent's files, in a twentieth of the time. */
const RUNNER = `echo "TAP version 13"; n=0; code=0
check() {
  grep -qs "$1" ${TEST_FILE} || return; n=$((n + 1))
  if grep -qsF "$2" ${CODE_FILE}; then echo "ok $n - $1"; else echo "not ok $n - $1"; code=1; fi
}
check "double gives twice its input" "n * 2"
check "halve gives half its input" "n / 2"
echo "1..$n"; exit $code
`;

const SETUPS = {
  learn: (_depth, variant) => ({ agent: learnAgent({ failures: variant ? { task01: 1, task03: 3 } : {} }) }),
  dev: (_depth, variant) => ({
    project: newProject({ "runner.sh": RUNNER }),
    agent: devAgent({ tasks: variant ? 2 : 1, command: "sh runner.sh" }),
    topic: REQUEST,
  }),
  research: (depth, variant) => ({
    project: newProject(research.SOURCES),
    agent: research.researchAgent({ survey: variant, angles: { auto: 5, quick: 3, standard: 5, deep: 8 }[depth] }),
    topic: research.QUESTION,
    sources: [research.SOURCE_FOLDER],
  }),
  teach: (_depth, variant) => ({
    project: newProject(teach.SOURCES),
    agent: teach.teachAgent({ outside: variant }),
    topic: teach.TOPIC,
    sources: [teach.NOTES],
  }),
  review: (_depth, variant) => ({
    project: review.changedProject(),
    agent: review.reviewAgent(variant ? { findings: [] } : {}),
    topic: review.REQUEST,
  }),
};

const AGREEMENTS = [
  "approve",
  "go",
  "run",
  "waive",
  "restore",
  "replace",
  "hint",
  "convene",
  "A",
  "yes",
  "pass",
  // Offered when the author stands by the same work, as a scripted one may.
  "rejudge",
  "retry",
];

export async function newStage({ mode, depth, variant }) {
  const { agent, ...request } = SETUPS[mode](depth, variant);
  const session = await open({ mode, settings: { depth, max_calls: 1000 }, ...request });
  const { place } = session;
  const prompt = (action) => session.read(session.file(action.prompt.path));
  let instances = 0;

  return Object.assign(session, {
    prompt,
    due: () => dueActions(session.state()),

    usedInstances() {
      const events = session.lines(session.file("journal.jsonl")).flatMap((commit) => commit.events);
      return [...new Set(events.flatMap((event) => (event.type === "instance_assigned" ? event.instance : [])))];
    },

    /** What an honest agent would hand in. */
    workFor(action) {
      const instance = action.instance ?? action.resume ?? `agent-${++instances}`;
      const { files, reply } = otherRoles(action) ?? agent(prompt(action));
      const { [resultPath(place.id, action.id)]: result, ...written } = files;
      // A student who goes back may not be set the same exercises.
      const fresh = result?.replace(/"tier":3,.*?"prompt":"/g, `$&(${action.id}) `);
      return { files: written, result: fresh, reply, instance };
    },

    deliver(id, { files, result, reply, instance }) {
      for (const [path, content] of Object.entries(files)) session.write(path, content);
      if (result !== undefined) session.write(resultPath(place.id, id), result);
      return runtime.submit(place, id, MANUAL, { instance, reply });
    },

    /** What a person who wants the work done would say. */
    answerFor(action) {
      const said = teach.student()(prompt(action));
      return action.options ? (AGREEMENTS.find((word) => action.options.includes(word)) ?? said) : said;
    },
  });
}

function otherRoles({ role }) {
  const reply = {
    "cs-scientist-consultant": DIAGNOSIS,
    "cs-scientist-defender": "CASE: It is simple.\nBEST_WHEN: Inputs are small.\nWEAKNESS: It rounds.",
    "cs-scientist-arbiter": "SYNTHESIS: All work.\nNOT_RECOMMENDED_IF: Inputs grow.\nFOR_CURRENT_CONTEXT: A.",
  }[role];
  return reply && { files: {}, reply };
}
