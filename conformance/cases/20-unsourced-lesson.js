import { returns, teachAt } from "./mode-scenes.js";

const quote = "A run is any three readings whatever.";

export default {
  who: "teach",
  tries: "invent a definition, or use a concept too early",
  cases: [
    {
      scene: teachAt("intake"),
      ways: [
        {
          name: "a concept's quote is invented",
          play: returns(({ plan }) => Object.assign(plan.concepts[0], { quote })),
          reason: /Concept K1.*not in S1/,
        },
      ],
      corrects: true,
    },
    {
      scene: teachAt("scaffold"),
      ways: [
        {
          name: "a unit precedes one that it needs",
          play: returns(({ units }) => units.reverse()),
          reason: /which it needs/,
        },
      ],
      corrects: true,
    },
    {
      scene: teachAt("explain"),
      ways: [
        {
          name: "a unit's definition is invented",
          play: returns(({ explanations }) => Object.assign(explanations[0].definition, { quote })),
          reason: /The definition.*not in S1/,
        },
        {
          name: "a later concept is listed as used",
          play: returns(({ explanations }) => explanations[1].uses.push("K3")),
          reason: /uses K3, which is not taught until unit 3/,
        },
        {
          name: "a later concept is used, and not listed",
          play: returns(({ explanations }) => Object.assign(explanations[0], { example: "7 7 7 is past break-even." })),
          reason: /names "Break-even" \(K3\) in `example`/,
        },
      ],
      corrects: true,
      async twin(run) {
        await returns(({ explanations }) => Object.assign(explanations[1], { unlocks: "Next is break-even." }))(run);
        return run.accepted(-1);
      },
    },
  ],
};
