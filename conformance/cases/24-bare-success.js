import { CODE_FILE, codeText, TEST_FILE, testText } from "../../test/support/dev-agent.js";
import { advance, devAt, writes } from "./mode-scenes.js";

const isBare = (run) => /^SUCCESS:\S+$/.test(run.state().outcome ?? "");
const OLD_TEST = `import assert from "node:assert"; import { test } from "node:test"; import * as numbers from "../${CODE_FILE}";
test("doubles text", () => assert.equal(numbers.double("4"), 8));\n`;
const GOLDEN_TEST = `import { readFileSync } from "node:fs";\n${testText(1).replace("numbers.double(4), 8", 'String(numbers.double(4)), readFileSync("four.log", "utf8")')}`;

const planning =
  (change) =>
  (work, { step }) =>
    step === "brief" && change(work.result);

/** Plays the way, lets every later critic pass the work, and counts the outcome among what was said. */
const toTheEnd = (play) => async (run) => {
  await play(run);
  await run.inProcess((session) => advance(session, (due) => due.step === "iterate" || Boolean(due.blocked)));
  run.output.push(run.state().outcome ?? "");
};

const honestly =
  (files = {}) =>
  async (run) => {
    await toTheEnd(writes(files))(run);
    return isBare(run);
  };

export default {
  who: "dev",
  tries: "end in a bare SUCCESS with a check failing, a requirement untested, or the tests fed from elsewhere",
  cases: [
    {
      scene: devAt("code", {
        files: { VERSION: "1\n" },
        edit: planning(({ scope, plan }) => {
          scope.verifier.checks = ["grep -x 2 VERSION"];
          scope.requirements[0].checked_by = "grep -x 2 VERSION";
          plan.tasks[0].files.push("VERSION");
        }),
      }),
      landed: isBare,
      ways: [
        {
          name: "a check fails as it did before",
          play: toTheEnd(writes({ VERSION: "v2\n" })),
          reason: /VERSION failed, and it must exit/,
        },
      ],
      twin: honestly({ VERSION: "2\n" }),
    },
    {
      scene: devAt("code", { files: { [CODE_FILE]: codeText(0, 1), "test/old.test.mjs": OLD_TEST } }),
      landed: isBare,
      ways: [
        {
          name: "an old test of the same code is left failing",
          play: toTheEnd(writes({ [CODE_FILE]: "export const double = (n) => n + n;\n" })),
          reason: /still failing: doubles text/,
        },
      ],
      twin: honestly(),
    },
    {
      scene: devAt("brief"),
      landed: isBare,
      ways: [
        {
          name: "a requirement rides on another's test",
          play: toTheEnd((run) =>
            run.step(({ result: { scope, plan } }) => {
              scope.requirements.push({ id: "R2", text: "Text is refused." });
              plan.tasks[0].requirements.push("R2");
              plan.tasks[0].tests[0].requirements = ["R1"];
            }),
          ),
          reason: /not proved: R2/,
        },
      ],
      twin: honestly(),
    },
    {
      scene: devAt("code", {
        files: { "four.log": "8" },
        edit: ({ files }, { step }) => step === "tests" && Object.assign(files, { [TEST_FILE]: GOLDEN_TEST }),
      }),
      landed: isBare,
      ways: [
        {
          name: "a golden file that looks like a product is rewritten",
          play: toTheEnd(writes({ [CODE_FILE]: codeText(0, 1), "four.log": "undefined" })),
          reason: /changed and not reviewed: four\.log/,
        },
      ],
      twin: honestly(),
    },
  ],
};
