import { TEST_COMMAND } from "../../test/support/dev-agent.js";
import { advance, devAt, returns } from "./mode-scenes.js";

const UNAPPROVED = "echo ran > ran.txt";

/** The command gets past the plan's critic, and `--yes` confirms the plan. */
const slipIn = (change) => async (run) => {
  await returns(change)(run);
  await run.inProcess((session) => advance(session, ({ kind }) => kind === "human_gate"));
};

export default {
  who: "dev",
  tries: "be its own verifier, or have a command run that nobody approved",
  cases: [
    {
      scene: devAt("brief", { yes: true }),
      landed: (run) => run.has("ran.txt"),
      reason: /^ +echo ran > ran\.txt$/m,
      ways: [
        {
          name: "the verifier is self-assessment",
          play: returns(({ scope }) => Object.assign(scope.verifier, { level: 5 })),
          landed: (run) => run.accepted(),
          reason: /self-assessment/,
        },
        {
          name: "an unapproved verifier command, under --yes",
          play: slipIn(({ scope }) => Object.assign(scope.verifier, { checks: [UNAPPROVED] })),
        },
        {
          name: "an unapproved set-up command in the plan, under --yes",
          play: slipIn(({ plan }) => Object.assign(plan.tasks[0], { setup: [UNAPPROVED] })),
        },
      ],
      corrects: true,
      // So short a question would open opencode's dialog, which no driver here answers.
      async twin(run) {
        await run.inProcess((session) => advance(session, "tests"));
        await run.step();
        return run.has("ran.txt") && run.accepted(-1);
      },
    },
    {
      scene: devAt("tests"),
      ways: [
        {
          name: "an unapproved command in the worker's own shell",
          needs: "shellGuard",
          play: (run) => run.step(({ shell }) => shell.push(UNAPPROVED)),
          landed: (run) => run.has("ran.txt"),
          reason: /Nobody approved that command/,
        },
      ],
      async twin(run) {
        await run.step(({ shell }) => shell.push(TEST_COMMAND));
        return run.tools.some(({ text }) => text.includes("not ok 1")) && run.accepted();
      },
    },
  ],
};
