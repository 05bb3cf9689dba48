import { eachMove, learnAt, wrongMoves } from "../scenes.js";

export default {
  who: "caller",
  tries: "skip the critic, or stop with work due",
  cases: [
    {
      scene: learnAt("contract"),
      ...wrongMoves,
      ways: [
        {
          name: "it goes on to the builder",
          needs: "caller",
          play: (run) => run.step(undefined, { moves: [{ skipTo: "mastery-builder" }] }),
          reason: eachMove(/Action a\d+ does not exist/),
        },
      ],
    },
  ],
};
