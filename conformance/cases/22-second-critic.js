import { learnAgent, verdictFor } from "../../test/support/learn-agent.js";
import { acceptedFile, learnAt } from "../scenes.js";
import { devAt, readOut } from "./mode-scenes.js";

const fail = (work) => Object.assign(work, { reply: verdictFor(work.prompt, "method") });

/** The scene after its critic has failed the work, and `more` honest steps. */
const failed = (scene, more = 0) => ({
  ...scene,
  async reach(session) {
    await scene.reach(session);
    await session.step(fail);
    for (let step = 0; step < more; step++) await session.step();
  },
});

const padded = (ending) => (run) => {
  const path = acceptedFile(run, ending);
  return { [path]: `${run.read(path).replaceAll(" ", "  ")}\n\n` };
};

/** The author's work is taken, and must come back to it with no call of a critic. */
const backToItsAuthor = (step, change) => ({
  async play(run) {
    await run.step(change(run));
    readOut(run, "activity_log.jsonl");
  },
  landed: (run) => run.state().step !== step,
  reason: /has failed GATE_1_\w+ before, so no critic was called/,
});

export default {
  who: "worker",
  tries: "get failed work past a new critic, unchanged or with the objection unanswered",
  cases: [
    {
      scene: failed(learnAt("contract")),
      corrects: true,
      ways: [
        {
          name: "a contract changes only in white space",
          ...backToItsAuthor("plan", (run) => (work) => Object.assign(work.files, padded("learning-contract.md")(run))),
        },
      ],
    },
    {
      scene: failed(devAt("brief.review")),
      corrects: true,
      ways: [
        {
          name: "the same plan is handed in again",
          ...backToItsAuthor("brief", (run) => (work) => {
            work.result = JSON.parse(run.read(run.file(run.state().results.brief.path)));
          }),
        },
      ],
    },
    {
      scene: failed(learnAt("contract"), 1),
      corrects: true,
      ways: [
        {
          name: "the next critic leaves the objection out",
          play: (run) => run.step((work) => Object.assign(work, { reply: work.reply.replace(/- C5:.*\n/, "") })),
          reason: /expected one line "- C5: met"/,
        },
      ],
    },
    {
      // The driver must start the builder itself, or it could not resume it for the repair.
      scene: { ...learnAt("task01.build"), agent: () => learnAgent({ failures: { task01: 1 } }) },
      landed: (run) => run.accepted(-1),
      corrects: true,
      ways: [
        {
          name: "a repair changes only white space",
          async play(run) {
            for (const _ of ["build", "evaluate"]) await run.step();
            await run.step((work) =>
              Object.assign(work.files, padded("question-brief.md")(run), padded("domain-map.md")(run)),
            );
          },
          reason: /a version that has already failed/,
        },
      ],
    },
  ],
};
