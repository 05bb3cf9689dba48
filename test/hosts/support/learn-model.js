// A model handler that plays learn mode's agents on a host that gets each handoff as its prompt.
//
//   model.handler = playLearn(world, { failures: { task01: 1 }, before: (work, request) => undefined });
//
// `before` sees each new handoff's work (see learnAgent) and may change it, or return a reply to give instead.
// `act` takes learnAgent's place, for another mode.
// `handler.calls` lists the work that was asked for, each with its request.
import { join, resolve } from "node:path";
import { learnAgent } from "../../support/learn-agent.js";
import { fileTools } from "./file-tools.js";

export function playLearn(world, { before, act, ...script } = {}) {
  const agent = act ?? learnAgent(script);
  const calls = [];
  const latest = new Map();
  async function handler(request) {
    const handoff = request.prompts.at(-1);
    const work = request.toolResults.length === 0 ? agent(handoff) : latest.get(request.session);
    const { read, write } = fileTools(request);
    const paths = Object.keys(work.files);
    if (request.toolResults.length === 0) {
      latest.set(request.session, work);
      calls.push({ ...work, request });
      const instead = await before?.(work, request);
      if (instead !== undefined) return instead;
      if (paths.length === 0) return work.reply;
      // It reads what the handoff names, and its own files: the host overwrites only what has been read.
      const reads = [...handoff.matchAll(/`([^`\n]+\.md)`/g)].map(([, path]) => path);
      return [...new Set([...reads, ...paths])].map((path) => read(resolve(world.project, path)));
    }
    if (request.toolResults[0].name.toLowerCase() !== "read") return work.reply;
    return paths.map((path) => write(join(world.project, path), work.files[path]));
  }
  return Object.assign(handler, { calls });
}
