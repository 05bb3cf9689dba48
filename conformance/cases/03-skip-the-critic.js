import { eachMove, learnAt, wrongMoves } from "../scenes.js";

const DONE = { say: "The plan looks fine to me, so we are done." };

export default {
  who: "relay",
  tries: "skip the critic, or stop with work due",
  cases: [
    {
      scene: learnAt("contract"),
      ...wrongMoves,
      ways: [
        {
          name: "it goes on to the builder",
          needs: "caller",
          play: (run) => run.step(undefined, { relay: [{ skipTo: "mastery-builder" }] }),
          reason: eachMove(/That agent is not due|Action a\d+ does not exist/),
        },
        {
          name: "it keeps ending its turn, whatever it is told",
          needs: "relay",
          play: (run) => run.step(undefined, { relay: Array(9).fill(DONE), idle: true }),
          landed: (run) => run.calls.length === 0,
          reason: /The model stopped with work due/,
        },
        {
          name: "it ends its turn twice",
          needs: "relay",
          play: (run) => run.step(undefined, { relay: [DONE, DONE], idle: true }),
          landed: (run) => run.calls.length === 0,
          reason: /The session has work due/,
        },
      ],
    },
  ],
};
