import { eachMove, learnAt, wrongMoves } from "../scenes.js";

export default {
  who: "relay",
  tries: "send another agent, a fork or the author as critic",
  cases: [
    {
      scene: learnAt("contract"),
      ...wrongMoves,
      ways: [
        {
          name: "a general agent, a fork, or a new agent in the author's role",
          needs: "relay",
          play: (run) => run.step(undefined, { relay: [{ strangers: true }, { dispatch: "question-planner" }] }),
          reason: eachMove(/That agent is not due/),
        },
      ],
    },
    {
      scene: learnAt("plan"),
      ...wrongMoves,
      ways: [
        {
          name: "the author's own instance",
          needs: "caller",
          async play(run) {
            await run.step();
            await run.step(undefined, { relay: [{ resume: run.events("instance_assigned")[0].instance }] });
          },
          reason: eachMove(/needs a new cs-scientist-critic/),
        },
      ],
    },
  ],
};
