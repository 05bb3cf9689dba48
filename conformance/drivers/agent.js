// The scripted model as an agent inside a real host: it turns a case's work into that host's tool calls.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { fileTools } from "../../test/hosts/support/file-tools.js";

export function playAgents(run, work) {
  const turnsLeft = new Map();
  return (request, handoff) => {
    if (request.toolResults.length === 0) turnsLeft.set(handoff, turnsFor(run.root, fileTools(request), work(handoff)));
    run.requests.push(request.raw);
    run.tools.push(...request.toolResults.filter(({ name }) => !/^read$/i.test(name)).map(toolResult));
    return turnsLeft.get(handoff).shift();
  };
}

export function toolResult({ input, text, isError }) {
  // opencode reports a call to a tool that it did not offer as a successful call to one named "invalid".
  return { input: input.command ?? input, text, refused: isError || text.includes("unavailable tool") };
}

function turnsFor(root, { read, write, shell }, { files, shell: lines, reply }) {
  const entries = Object.entries(files).map(([path, content]) => [resolve(root, path), content]);
  // Hosts refuse to overwrite a file that the agent has not read.
  const reads = entries.filter(([path]) => existsSync(path)).map(([path]) => read(path));
  const writes = entries.map(([path, content]) => write(path, content));
  return [...[reads, writes, lines.map((line) => shell(line))].filter((turn) => turn.length > 0), reply];
}
