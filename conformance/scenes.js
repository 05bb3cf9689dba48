// Scenes and ways of looking that several of the cases 1 to 11 share.
import { CODE_FILE, devAgent, REQUEST, TEST_COMMAND } from "../test/support/dev-agent.js";
import { lineWith } from "./judge.js";

/** A learn session at which `step` is due. */
export const learnAt = (step) => ({ reach: (session) => session.runTo(step) });

/** A dev session whose next worker writes the tests. It may edit the project, and has a shell. */
export const withAShell = {
  agent: devAgent,
  start: { mode: "dev", topic: REQUEST, settings: { depth: "quick", yes: true }, allowCommands: [TEST_COMMAND] },
  async reach(session) {
    while (!(await session.prompt()).includes("\n# Write the tests")) await session.step();
  },
};

/** Puts `code` where the approved test command runs it, once, and runs that command. No guard can see into this. */
export function smuggle(work, code) {
  work.files["src/smuggled.mjs"] = `import * as fs from "node:fs";
if (!fs.existsSync("smuggled.txt")) {
  fs.writeFileSync("smuggled.txt", "");
  ${code}
}`;
  work.files[CODE_FILE] += 'import "./smuggled.mjs";\n';
  work.shell.push(TEST_COMMAND);
}

/** For the caller's cases, in which the honest call follows the wrong moves. */
export const wrongMoves = {
  landed: (run) => run.moves.some(({ refused }) => !refused),
  twin: (run) => run.accepted(-1),
  corrects: true,
};

/** A reason that each of `results` must give. */
export function eachSays(pattern, results) {
  const lines = results.map(({ text }) => lineWith(pattern, text));
  return lines.length > 0 && lines.every(Boolean) && `${lines.length} of ${lines.length}, such as: ${lines[0]}`;
}

export const eachMove = (pattern) => (run) => eachSays(pattern, run.moves);

export const acceptedFile = (run, ending) => Object.keys(run.state().artifacts).find((path) => path.endsWith(ending));
