import { SCORES } from "../../test/support/learn-agent.js";
import { eachMove, learnAt, wrongMoves } from "../scenes.js";

function failIt(work, { step, reads }) {
  if (!step.endsWith(".evaluate")) return;
  const file = /deliverables\/.*/.exec(reads.find((path) => path.includes("/deliverables/")))[0];
  work.result = {
    status: "done",
    scores: { ...SCORES, coverage: 3 },
    fixes: [{ dimension: "coverage", file, fix: "Add more." }],
  };
}

const shared = { scene: learnAt("task01.build"), ...wrongMoves, needs: "caller" };

export default {
  who: "caller",
  tries: "start a new builder for a repair, or reuse one for the next task",
  cases: [
    {
      ...shared,
      ways: [
        {
          name: "a new builder for a repair",
          async play(run) {
            await run.step(failIt, { calls: 2 });
            await run.step(undefined, { moves: [{ resume: "agent-new" }] });
          },
          reason: eachMove(/must go back to the same mastery-builder|belongs to the mastery-builder instance/),
        },
      ],
    },
    {
      ...shared,
      ways: [
        {
          name: "the last task's builder for the next",
          async play(run) {
            await run.step();
            await run.inProcess((session) => session.runTo("task02.build"));
            await run.step(undefined, { moves: [{ resume: run.events("instance_assigned")[0].instance }] });
          },
          reason: eachMove(/needs a new mastery-builder/),
        },
      ],
    },
  ],
};
