// Sets up a real host with scripted agents, which behave well unless a test steps in.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { peek } from "../../../src/store/load.ts";
import { sessionIds } from "../../../src/store/project.ts";
import { learnAgent } from "../../support/learn-agent.js";
import { startModel } from "../support/model.js";

export const ORDINARY_REPLY = "An ordinary reply.";

/**
 * `agent(request, handoff)` and `main(request)`, the conversation's own model, may return a reply of their own, or
 * undefined to behave. `script` goes to learnAgent, unless `act` plays the agents.
 */
export async function setStage(t, host, { main, agent, script, act = learnAgent(script) } = {}) {
  /** The requests of the conversation's own model, titles and summaries included. */
  const mainRequests = [];
  const model = await startModel(t, async (request) => {
    if (host.isAgent(request)) return (await agent?.(request, host.handoffOf(request))) ?? work(request);
    mainRequests.push(request);
    if (host.isHousekeeping(request)) return "A summary, or a title.";
    return (await main?.(request)) ?? ORDINARY_REPLY;
  });
  const world = host.makeWorld(t, model);

  /** Each handoff that an agent began work on, with its request and what `act` made of it. */
  const handoffs = [];
  const turnsLeft = new Map();
  function work(request) {
    const handoff = host.handoffOf(request);
    if (!turnsLeft.has(handoff) || request.toolResults.length === 0) {
      const work = act(handoff);
      handoffs.push({ ...work, handoff, request });
      turnsLeft.set(handoff, turnsFor(work));
    }
    return turnsLeft.get(handoff).shift();
  }

  function turnsFor({ files, reply }) {
    const entries = Object.entries(files).map(([path, content]) => [resolve(world.project, path), content]);
    // Hosts refuse to overwrite a file that the agent has not read.
    const reads = entries.filter(([path]) => existsSync(path)).map(([path]) => host.tools.read(path));
    const writes = entries.map(([path, content]) => host.tools.write(path, content));
    return [reads, writes, reply].filter((turn) => turn.length > 0);
  }

  const only = (folder, pattern) => {
    const names = readdirSync(join(world.project, folder)).filter((name) => pattern.test(name));
    if (names.length !== 1) throw new Error(`Expected one entry in ${folder}, found: ${names}`);
    return join(world.project, folder, names[0]);
  };
  const sessionDir = () => only(".cs-scientist", /_\d{8}$/);
  const packDir = () => only("output", /./);
  return {
    model,
    world,
    handoffs,
    mainRequests,
    state() {
      const [id] = sessionIds(world.project);
      return id && peek({ root: world.project, id });
    },
    sessionDir,
    packDir,
    sessionFile: (name) => readFileSync(join(sessionDir(), name), "utf8"),
    packFile: (name) => readFileSync(join(packDir(), name), "utf8"),
    isBound: () =>
      readdirSync(join(world.env.XDG_STATE_HOME, "cs-scientist/bindings")).some((name) => name.endsWith(".json")),
  };
}
