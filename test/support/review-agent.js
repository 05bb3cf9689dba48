// A reviewer of one uncommitted change, which makes `double` wrong for negative numbers.
import { breakerText, CODE_FILE, codeText } from "./dev-agent.js";
import { verdictFor } from "./learn-agent.js";
import { treeProject } from "./tree.js";

export const REQUEST = "Review my changes";
export const FAULTY = "export function double(n) { return Math.abs(n) * 2; }\n";
export const FINDING = {
  severity: "medium",
  title: "The sign is lost",
  path: CODE_FILE,
  line: 1,
  quote: "Math.abs(n) * 2",
  why: "double(-1) gives 2.",
  test: "keeps the sign",
};

export function changedProject(files) {
  const project = treeProject({ "package.json": "{}\n", [CODE_FILE]: codeText(1), ...files }, { committed: true });
  project.write(CODE_FILE, FAULTY);
  return project;
}

export function reviewAgent({ findings = [FINDING], tests = { [FINDING.test]: "double(-1), -2" } } = {}) {
  return (handoff) => {
    if (handoff.includes("[DISPATCH → ")) return { files: {}, reply: verdictFor(handoff) };
    const file = /^- Write: `(.+)`$/m.exec(handoff)?.[1];
    const result = JSON.stringify({ status: "done", findings, path: "test/edges.test.mjs" });
    const files = {
      ...(file && { [file]: breakerText(tests) }),
      [/^- Result file: `(.+)`$/m.exec(handoff)[1]]: result,
    };
    return { files, reply: "Done." };
  };
}
