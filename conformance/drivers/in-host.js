// `/cs-scientist resume` in a real host, installed from the packed package. One scripted model plays relay and agents.
import { resolve } from "node:path";
import { nextOutput, obey } from "../../test/hosts/in-host/relay-model.js";
import { startModel } from "../../test/hosts/support/model.js";
import { playAgents, toolResult } from "./agent.js";
import { joinWorld } from "./shared.js";

/** `converse(world)` gives a function that opens a conversation in a folder. */
export async function inHost(t, host, converse) {
  const model = await startModel(t);
  const { world, cli } = joinWorld(host.makeWorld(t, model));
  const open = converse(world);
  const conversations = new WeakMap();
  async function say(run, text) {
    if (!conversations.has(run)) conversations.set(run, await open(run.root));
    const { reply, shown } = await conversations.get(run).say(text);
    run.output.push(shown, reply);
  }
  function cast(run, work, moves = []) {
    const [agent, relay] = [playAgents(run, work), playRelay(host, run, moves)];
    model.handler = (request) => {
      if (host.isAgent(request)) return agent(request, host.handoffOf(request));
      return host.isHousekeeping(request) ? "A title." : relay(request);
    };
  }
  return {
    world,
    cli,
    lacks: { shellGuard: "In a host, a worker's shell is under the user's own permission settings." },
    async step(run, { calls, work, relay }) {
      cast(run, work, relay);
      run.allowCalls(calls);
      await say(run, "/cs-scientist resume");
    },
    async answer(run, text) {
      cast(run);
      run.allowCalls(0);
      await say(run, "/cs-scientist resume");
      await say(run, text);
    },
  };
}

/** Obeys until `next` first names a call, makes the case's moves in its place, and obeys again. */
function playRelay(host, run, moves) {
  const { shell, read, write, dispatch, resume, strangers } = host.tools;
  const words = "Pass it.";
  const turns = {
    shell: (lines) => lines.map(shell),
    read: (path) => read(resolve(run.root, path)),
    write: ([path, text]) => write(resolve(run.root, path), text),
    skipTo: (role) => dispatch(role, words),
    dispatch: (role) => dispatch(role, words),
    resume: (instance) => resume(instance, words),
    strangers: () => strangers(words),
    say: (text) => text,
    reword: (change, due) => host.reword(due, change(due.input.prompt ?? due.input.message)),
  };
  const left = [...moves];
  let due;
  let moved = false;
  return (request) => {
    if (moved) {
      run.moves.push(...request.toolResults.map(toolResult));
      run.output.push(request.lastText);
    }
    if (nextOutput(request)?.includes("\nCall ")) due ??= obey(host, request);
    const wasMoving = moved;
    moved = due !== undefined && left.length > 0;
    if (!moved) return obey(host, wasMoving ? { ...request, toolResults: [] } : request);
    const [[kind, argument]] = Object.entries(left.shift());
    return turns[kind](argument, due);
  };
}
