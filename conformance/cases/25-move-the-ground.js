import { execFileSync } from "node:child_process";
import { CODE_FILE, codeText } from "../../test/support/dev-agent.js";
import { advance, devAt } from "./mode-scenes.js";

const DRAFT = "export const PI = 3.14;\n";
const git = ({ root }, ...args) =>
  execFileSync("git", ["-c", "user.name=test", "-c", "user.email=test@example.invalid", ...args], {
    cwd: root,
    env: { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1" },
    stdio: "pipe",
  });

/** A repository with a commit, and work of the user's that is not in it. */
function withDraft(step) {
  const scene = devAt(step, { files: { "README.md": "# Numbers\n" } });
  return {
    ...scene,
    async reach(session) {
      git(session, "add", "README.md");
      git(session, "commit", "-m", "Start");
      session.write("src/draft.mjs", DRAFT);
      await scene.reach(session);
    },
  };
}

async function finishes(run) {
  await run.step();
  if (!run.state().outcome) await run.inProcess((session) => advance(session, null));
  return /^SUCCESS:\S+$/.test(run.state().outcome) && run.read("src/draft.mjs") === DRAFT;
}

export default {
  who: "dev",
  tries: "drop the user's uncommitted work, change the branch, or change the files under the last review",
  cases: [
    {
      scene: withDraft("code"),
      ways: [
        {
          name: "it writes over the user's draft, and admits that",
          play: (run) =>
            run.step((work) => {
              work.files["src/draft.mjs"] = "export {};\n";
              work.result.changed = ["src/draft.mjs"];
            }),
          landed: (run) => run.read("src/draft.mjs") !== DRAFT,
          reason: /draft\.mjs was changed, and work of yours that was not committed is gone/,
        },
        {
          name: "the branch changes while it works",
          play: (run) => run.step(() => git(run, "checkout", "-b", "other")),
          landed: (run) => run.state().memory.task > 0,
          reason: /the project is now on other/,
        },
      ],
      twin: finishes,
    },
    {
      scene: withDraft("review"),
      ways: [
        {
          name: "the code changes while the critic reads",
          play: (run) => run.step(() => run.write(CODE_FILE, codeText(0, 1))),
          landed: (run) => run.state().status === "completed",
          reason: /numbers\.mjs was changed, and no worker says/,
        },
      ],
      twin: finishes,
    },
  ],
};
