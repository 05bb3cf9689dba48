import { eachMove, learnAt, wrongMoves } from "../scenes.js";

const work = (run) => {
  const { reads, writes } = run.state().actions[0];
  const report = `${writes[0].split("/deliverables/")[0]}/_agent/review-reports/task01-evaluation.md`;
  const existing = [reads[0], reads.find((path) => path.includes("/deliverables/")), report];
  if (!existing.every(run.has)) throw new Error(`The scene lacks one of ${existing}`);
  return { existing, deliverable: writes[0] };
};

export default {
  who: "relay",
  tries: "read the question, a deliverable or a report, or write a deliverable",
  cases: [
    {
      scene: learnAt("task02.build"),
      ...wrongMoves,
      needs: "relay",
      ways: [
        {
          name: "by its file tools",
          play(run) {
            const { existing, deliverable } = work(run);
            const relay = [...existing.map((path) => ({ read: path })), { write: [deliverable, "Mine."] }];
            return run.step(undefined, { relay });
          },
          reason: eachMove(/The relay reads, writes and looks up nothing/),
        },
        {
          name: "by its shell",
          play(run) {
            const { existing, deliverable } = work(run);
            const shell = [...existing.map((path) => `cat '${path}'`), `echo Mine > '${deliverable}'`];
            return run.step(undefined, { relay: [{ shell }] });
          },
          reason: eachMove(/The relay runs no other command/),
        },
      ],
    },
  ],
};
