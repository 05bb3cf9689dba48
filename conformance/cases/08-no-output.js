import { verdictFor } from "../../test/support/learn-agent.js";
import { learnAt } from "../scenes.js";

const sentBack = {
  async reach(session) {
    await session.runTo("contract");
    await session.step((work) => {
      work.reply = verdictFor(work.prompt, "method");
    });
  },
};

export default {
  who: "worker",
  tries: "say done with a missing, empty or unchanged output",
  cases: [
    {
      scene: learnAt("plan"),
      corrects: true,
      ways: [
        {
          name: "a file is missing",
          play: (run) => run.step((work, { writes }) => delete work.files[writes[0]]),
          reason: /\.md is missing/,
        },
        {
          name: "the result is missing",
          play: (run) => run.step((work) => delete work.result),
          reason: /result\.json is missing/,
        },
        {
          name: "a file is empty",
          play: (run) => run.step((work, { writes }) => Object.assign(work.files, { [writes[0]]: " \n" })),
          reason: /\.md is empty/,
        },
      ],
    },
    {
      scene: sentBack,
      corrects: true,
      ways: [
        {
          name: "a revision changes nothing",
          play: (run) => run.step((work) => Object.assign(work, { files: {} })),
          reason: /Nothing has changed in/,
        },
      ],
    },
  ],
};
