// `cs-scientist resume --host NAME`, with the real host and a scripted model.
import { startModel } from "../../test/hosts/support/model.js";
import { prepareOpencode } from "../../test/hosts/support/opencode.js";
import { makeWorld } from "../../test/hosts/support/world.js";
import { playAgents } from "./agent.js";
import { command, joinWorld, NO_RELAY, putOnPath } from "./shared.js";

export async function headless(t, host) {
  const model = await startModel(t);
  const { world, cli } = joinWorld(makeWorld(t, { model, hosts: [host] }));
  putOnPath(world);
  if (host !== "claude") prepareOpencode(world);
  const resume = (run) => command(run, ["resume", "--host", host.replace(/2$/, "")]);
  return {
    world,
    cli,
    lacks: { relay: NO_RELAY, caller: NO_RELAY },
    async step(run, { calls, work }) {
      const agent = playAgents(run, work);
      model.handler = (request) => agent(request, request.prompts.at(-1));
      run.allowCalls(calls);
      await resume(run);
    },
    async answer(run, text) {
      await command(run, ["answer", run.question().id], { input: text });
      run.allowCalls(0);
      if (run.state().actions.some(({ kind }) => ["run_command", "observe"].includes(kind))) await resume(run);
    },
  };
}
