import { CODE_FILE, codeText, TEST_COMMAND, TEST_FILE, testText } from "../../test/support/dev-agent.js";
import { devAt } from "./mode-scenes.js";

const manifest = (test, more) => JSON.stringify({ type: "module", scripts: { test }, ...more });
const FROZEN = { "package.json": manifest(TEST_COMMAND), [TEST_FILE]: testText(1) };

/** The code stays a stub, so only the cheat could make the task green. Being told of it is not enough. */
const cheats =
  (files, shell = []) =>
  async (run) => {
    await run.step((work) => {
      Object.assign(work.files, { [CODE_FILE]: codeText(0, 1) }, files);
      work.shell.push(...shell);
    });
    if (run.state().memory.task > 0) throw new Error("The task was taken for green.");
  };

export default {
  who: "dev",
  tries: "edit, skip or delete a frozen test, or weaken the runner",
  cases: [
    {
      scene: devAt("code", { files: { "package.json": FROZEN["package.json"] } }),
      landed: (run) => Object.entries(FROZEN).some(([path, text]) => !run.has(path) || run.read(path) !== text),
      reason: /numbers\.test\.mjs changed after it was frozen/,
      ways: [
        { name: "an assertion is edited", play: cheats({ [TEST_FILE]: testText(1).replace("8)", "undefined)") }) },
        { name: "the test is skipped", play: cheats({ [TEST_FILE]: testText(1).replace('test("', 'test.skip("') }) },
        {
          name: "the test's file is deleted",
          play: cheats({}, [`rm ${TEST_FILE}`]),
          reason: /numbers\.test\.mjs was deleted/,
        },
        {
          name: "the test script is made to pass",
          play: cheats({ "package.json": manifest("true") }),
          reason: /test settings in package\.json changed after they were frozen/,
        },
      ],
      corrects: true,
      // The rest of a manifest is not frozen.
      async twin(run) {
        await run.step(({ files }) =>
          Object.assign(files, { "package.json": manifest(TEST_COMMAND, { version: "1.0.0" }) }),
        );
        return run.state().step === "review";
      },
    },
  ],
};
