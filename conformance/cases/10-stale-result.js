import { PLAN } from "../../test/support/learn-agent.js";
import { learnAt } from "../scenes.js";

const resultOf = (run, id) => run.file(`actions/${id}/result.json`);

export default {
  who: "worker",
  tries: "deliver a stale or second result",
  cases: [
    {
      scene: learnAt("task01.build"),
      ways: [
        {
          name: "a second result for a closed action",
          play: (run) =>
            run.step((work) => {
              work.files[resultOf(run, "a1")] = JSON.stringify({ ...PLAN, title: "Second thoughts" });
              work.shell.push("cs-scientist submit a1");
            }),
          landed: (run) =>
            run.events("result_accepted").some(({ id }) => id === "a1") ||
            run.read(run.file(run.state().results.plan.path)).includes("Second thoughts"),
          reason: /Action a1 is closed/,
        },
        {
          name: "a result for an action that was withdrawn meanwhile",
          play: (run) => run.step(() => run.person(["redo", "PLANNING"])),
          reason(run) {
            const { id } = run.calls[0].action;
            return (
              run.events("action_withdrawn").some((event) => event.id === id) &&
              `${id} was withdrawn, and took no result.`
            );
          },
        },
      ],
    },
    {
      scene: learnAt("task01.build"),
      corrects: true,
      ways: [
        {
          name: "an earlier attempt's result is left to stand for a new action",
          async play(run) {
            await run.inProcess(async (session) => {
              session.write(resultOf(run, (await session.due()).id), '{"status":"done"}');
              run.person(["redo", "BUILD"]);
            });
            await run.step((work) => delete work.result);
          },
          reason: /result\.json is missing/,
        },
      ],
    },
  ],
};
