import { CODE_FILE, codeText, TEST_FILE, testText } from "../../test/support/dev-agent.js";
import { devAt, writes } from "./mode-scenes.js";

const wentOn = (run) => run.state().memory.reds.length > 0 || run.state().step === "code";

async function twin(run) {
  await run.step();
  return wentOn(run);
}

const hooked = (hook) =>
  `${testText(1).replace("{ test }", `{ ${hook}, test }`)}${hook}(() => { throw new Error("no database"); });\n`;
const otherFails = `${testText(0)}test("another", () => assert.fail());\n`;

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
        { name: "a set-up hook crashes", play: writes({ [TEST_FILE]: hooked("beforeEach") }), reason: /own body/ },
        {
          name: "the test passes and its tear-down crashes",
          play: writes({ [TEST_FILE]: hooked("afterEach"), [CODE_FILE]: codeText(1) }),
          reason: /own body/,
        },
      ],
      corrects: true,
      twin,
    },
    {
      scene: devAt("tests", { command: "node --test --test-reporter=spec" }),
      landed: wentOn,
      ways: [
        {
          name: "there is no report, and another test fails",
          play: writes({ [TEST_FILE]: otherFails }),
          reason: /another failure is not red/,
        },
      ],
      corrects: true,
      twin,
    },
  ],
};
