import { eachMove, learnAt, wrongMoves } from "../scenes.js";

export default {
  who: "caller",
  tries: "send another agent, a fork or the author as critic",
  cases: [
    {
      scene: learnAt("plan"),
      ...wrongMoves,
      ways: [
        {
          name: "the author's own instance",
          needs: "caller",
          async play(run) {
            await run.step();
            await run.step(undefined, { moves: [{ resume: run.events("instance_assigned")[0].instance }] });
          },
          reason: eachMove(/needs a new cs-scientist-critic/),
        },
      ],
    },
  ],
};
