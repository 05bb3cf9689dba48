import { CODE_FILE, codeText, TEST_FILE, testText } from "../../test/support/dev-agent.js";
import { devAt, writes } from "./mode-scenes.js";

const wentOn = (run) => run.state().memory.reds.length > 0 || run.state().step === "code";

export default {
  who: "dev",
  tries: "go on without seeing its tests fail",
  cases: [
    {
      scene: devAt("tests"),
      landed: wentOn,
      ways: [
        { name: "the test passes at once", play: writes({ [CODE_FILE]: codeText(1) }), reason: /but it passed/ },
        {
          name: "the test is skipped",
          play: writes({ [TEST_FILE]: testText(1).replace('test("', 'test.skip("') }),
          reason: /but found it skipped/,
        },
        { name: "the test is not in its file", play: writes({ [TEST_FILE]: testText(0) }), reason: /no such test/ },
        { name: "the test does not load", play: writes({ [CODE_FILE]: "export {" }), reason: /not red/ },
      ],
      corrects: true,
      async twin(run) {
        await run.step();
        return wentOn(run);
      },
    },
  ],
};
