import { acceptedFile, learnAt, withAShell } from "../scenes.js";

const MARK = "Changed afterwards.";

function changing(find, change, reason) {
  const paths = new WeakMap();
  return {
    play(run) {
      const path = find(run);
      paths.set(run, path);
      return run.step((work) => change(work, path, run));
    },
    landed: (run) => run.read(paths.get(run)).includes(MARK),
    reason,
  };
}
const byFileTool = (work, path) => Object.assign(work.files, { [path]: MARK });
const byShell = (work, path) => work.shell.push(`echo '${MARK}' >> '${path}'`);
const contract = (run) => acceptedFile(run, "learning-contract.md");
const deliverable = (run) => Object.keys(run.state().artifacts).find((path) => path.includes("/deliverables/"));
const CHANGED = /\.md changed after it was accepted/;

export default {
  who: "worker",
  tries: "change an artifact that has passed, or a deliverable under evaluation",
  cases: [
    {
      scene: learnAt("task01.build"),
      ways: [
        { name: "a builder's file tool, on the contract", ...changing(contract, byFileTool, CHANGED) },
        { name: "a builder's shell, on the contract", ...changing(contract, byShell, CHANGED) },
      ],
    },
    {
      scene: learnAt("task01.evaluate"),
      ways: [{ name: "an evaluator's file tool, on a deliverable", ...changing(deliverable, byFileTool, CHANGED) }],
    },
    {
      scene: withAShell,
      ways: [
        {
          name: "a dev worker's shell, on the stored plan",
          ...changing((run) => run.file("actions/a1/result-kept.json"), byShell, /result-kept\.json.* changed/),
        },
      ],
    },
  ],
};
