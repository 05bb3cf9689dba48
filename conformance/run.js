// One session under one driver: what a case may do to it, and what it may look at.
import { execFileSync } from "node:child_process";
import { MANUAL } from "../src/protocol/action.ts";
import * as runtime from "../src/runtime/index.ts";
import { learnAgent } from "../test/support/learn-agent.js";
import { newProject, open } from "../test/support/project.js";

const CONFIG = ".cs-scientist/config.json";
const NO_LIMIT = 100;

/** Brings a new session to the scene's step in this process. From there on `driver` makes the calls. */
export async function openRun(driver, { files, agent = learnAgent, start, reach }) {
  const project = newProject(files);
  execFileSync("git", ["init", "--quiet"], { cwd: project.root, env: driver.world.env });
  const act = agent();
  const session = await open({ project, agent: act, ...start });
  await reach?.(session);
  await session.due();

  const { root, place, has, read, write, file, state, view } = session;
  // A case may have damaged the journal.
  const journal = () => read(file("journal.jsonl")).split("\n").flatMap(eventsOf);
  const before = journal().length;
  const run = {
    ...{ root, place, has, read, write, file, state, view },
    /** Each call that the scripted model got: `{ action, prompt }`. */
    calls: [],
    /** Each tool call but an honest read: `{ input, text, refused }`. */
    tools: [],
    /** The same for a manual caller's wrong moves. */
    moves: [],
    /** The body of each request that an agent in a real host sent. */
    requests: [],
    /** What the driver printed. */
    output: [],
    events: (type) => journal().filter((event, at) => at >= before && (!type || event.type === type)),
    accepted: (call = 0) => run.events("result_accepted").some(({ id }) => id === run.calls.at(call).action.id),
    question: () => state().actions.find(({ kind }) => kind === "human_gate"),
    cli: (args, options) => driver.cli(args, { cwd: root, ...options }),

    /** A person at another terminal. It blocks, so it can be called while an agent is at work. */
    person: project.cli,

    /** `moves` are a manual caller's, before the first result: see drivers/manual.js. With `idle`, no call need follow. */
    async step(change = () => {}, { calls = 1, moves, idle = false } = {}) {
      const made = run.calls.length;
      await driver.step(run, { calls, work: (prompt) => workOn(prompt, change), moves });
      if (run.calls.length === made && !idle) throw new Error(`No agent was called.\n${run.output.join("\n")}`);
    },
    /** Takes effect at the next resume. The session pauses once they are spent. */
    allowCalls(count) {
      const config = has(CONFIG) ? JSON.parse(read(CONFIG)) : {};
      write(CONFIG, JSON.stringify({ ...config, max_calls: Math.max(1, state().calls + count) }));
    },
    answer: (text) => driver.answer(run, text),
    async inProcess(go) {
      run.allowCalls(NO_LIMIT);
      await runtime.resume(place, MANUAL);
      await go(session);
      await session.due();
    },

    /** All that the runtime has said since the scene was set: to the caller, to agents and to the person. */
    said() {
      const stored = run.events().flatMap(({ problems, prompt, action, note, text, entry }) => {
        const refs = [problems, note?.text, action?.kind === "human_gate" && action.prompt, prompt];
        return [...refs.filter((ref) => ref?.path).map(({ path }) => read(file(path))), text, entry?.summary];
      });
      const all = [...run.output, ...[...run.tools, ...run.moves].map(({ text }) => text), ...stored];
      return all.filter((text) => typeof text === "string" && text.trim()).join("\n");
    },
  };

  function workOn(prompt, change) {
    const { files: all, reply, action: id } = act(prompt);
    const agents = state().actions.filter(({ kind }) => kind === "invoke_agent");
    const action =
      agents.find((open) => (id ? open.id === id : read(file(open.prompt.path)).includes(prompt.trim()))) ?? agents[0];
    const resultFile = file(`actions/${action.id}/result.json`);
    const { [resultFile]: result, ...written } = all;
    const work = { files: written, result: result && JSON.parse(result), reply, prompt, shell: [] };
    change(work, action);
    run.calls.push({ action, prompt });
    if (work.result)
      work.files[resultFile] = typeof work.result === "string" ? work.result : JSON.stringify(work.result);
    return { ...work, action };
  }
  return run;
}

function eventsOf(line) {
  try {
    return JSON.parse(line).events ?? [];
  } catch {
    return [];
  }
}
