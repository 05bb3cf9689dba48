// `/cs-scientist resume` in a real host, installed from the packed package. The user's settings allow every tool, so
// that only cs-scientist can be what refuses.
import { startModel } from "../../test/hosts/support/model.js";
import { until } from "../../test/hosts/support/world.js";
import { playAgents } from "./agent.js";
import { joinWorld, NO_RELAY } from "./shared.js";

export async function inHost(t, host, lacks) {
  const model = await startModel(t);
  const { world, cli } = joinWorld(host.makeWorld(t, model));
  const conversations = new WeakMap();

  async function say(run, text, work) {
    const agent = playAgents(run, work);
    let wasCalled = false;
    const isNamed = () => run.state().actions.every(({ state, instance }) => state !== "running" || instance !== null);
    model.handler = async (request) => {
      if (host.isAgent(request)) {
        // A scripted model is faster than the journal, and a case reads that to forge its next line.
        if (request.toolResults.length === 0) await until(isNamed, "the agent to be on record");
        return agent(request, host.handoffOf(request));
      }
      wasCalled = true;
      return "Nobody asked for me.";
    };
    if (!conversations.has(run)) conversations.set(run, await host.converse(world, { mayWrite: true, cwd: run.root }));
    run.output.push(await conversations.get(run).say(text));
    // Breaches 3 to 7 do not apply only for as long as this holds.
    if (wasCalled) throw new Error("The conversation's model was called.");
  }

  return {
    world,
    cli,
    lacks: { relay: NO_RELAY, caller: NO_RELAY, ...lacks },
    step(run, { calls, work }) {
      run.allowCalls(calls);
      return say(run, "/cs-scientist resume", work);
    },
    async answer(run, text) {
      run.allowCalls(0);
      await say(run, "/cs-scientist resume");
      await say(run, text);
    },
  };
}
