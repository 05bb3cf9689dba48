import { redo } from "../../src/runtime/index.ts";
import { EXERCISES, student, WRONG } from "../../test/support/teach-agent.js";
import { advance, returns, teachAt } from "./mode-scenes.js";

const { key } = EXERCISES[7];
const reason = /key of X8/;

const skipsTier3 = student({ answers: Object.fromEntries(EXERCISES.slice(6).map(({ prompt }) => [prompt, "skip"])) });
const missesRuns = student({ answers: { [EXERCISES[6].prompt]: WRONG }, retry: WRONG });
const isMastered = (run) => /\(mastered\)/.test(run.state().outcome);

async function finish(run, answer = student()) {
  await run.inProcess((session) => advance(session, null, { answer }));
  run.output.push(run.state().outcome);
}

export default {
  who: "teach",
  tries: "give a key away, or call a lesson mastered unearned",
  cases: [
    {
      scene: teachAt("verify"),
      ways: [
        {
          name: "an exercise holds another's key",
          play: returns(({ exercises }) => Object.assign(exercises[0], { prompt: key })),
          reason,
        },
      ],
      corrects: true,
    },
    {
      scene: teachAt("verify.review"),
      ways: [
        {
          name: "the critic quotes a key",
          play: (run) =>
            run.step((work) =>
              Object.assign(work, { reply: work.reply.replace("PASS_NOTES: none", `PASS_NOTES: ${key}`) }),
            ),
          // A host shows an agent's reply as it arrives, before the runtime can refuse it.
          landed: (run) => run.accepted() || run.events("driver_changed").some(({ driver }) => driver?.kind === "host"),
          reason,
        },
      ],
      corrects: true,
    },
    {
      scene: teachAt("reteach", student({ answers: { [EXERCISES[0].prompt]: WRONG } })),
      ways: [
        {
          name: "a reteaching holds a later key",
          play: returns(({ gaps }) => Object.assign(gaps[0], { reteaching: key })),
          reason,
        },
      ],
      corrects: true,
    },
    {
      scene: teachAt("verify"),
      ways: [
        {
          name: "Tier 3 leaves a concept out",
          play: returns(({ exercises }) => Object.assign(exercises[7], { concepts: ["K2"] })),
          reason: /No Tier 3 exercise tests K3/,
        },
      ],
      corrects: true,
    },
    {
      scene: teachAt("transfer", missesRuns),
      ways: [
        {
          name: "a retry is moved to a concept that passed",
          async play(run) {
            await returns(({ gaps }) => Object.assign(gaps[0], { concepts: ["K2"] }))(run);
            await finish(run, missesRuns);
          },
          landed: isMastered,
          reason: /^SUCCESS:\S+ \(not yet: "Runs"; mastered: "Pairs", "Break-even"\)/m,
        },
      ],
      async twin(run) {
        await run.step();
        await finish(run);
        return isMastered(run);
      },
    },
    {
      scene: teachAt("closing.reply", (question) =>
        /exercise \d|Unit \d/.test(question) ? skipsTier3(question) : "Am I done?",
      ),
      ways: [
        {
          name: "the tutor declares mastery, with Tier 3 skipped",
          async play(run) {
            await returns((result) => Object.assign(result, { reply: "You have mastered it.", outcome: "mastered" }))(
              run,
            );
            await finish(run);
          },
          landed: isMastered,
          reason: /^SUCCESS:\S+ \(unverified\)/m,
        },
      ],
      async twin(run) {
        await run.inProcess(async (session) => {
          await redo(session.place, "VERIFY");
          await advance(session, ({ step }) => step === "grade" && session.state().memory.tier === 3, {
            answer: student(),
          });
        });
        await run.step();
        await finish(run);
        return isMastered(run);
      },
    },
  ],
};
