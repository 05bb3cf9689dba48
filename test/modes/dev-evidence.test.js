import assert from "node:assert/strict";
import { test } from "node:test";
import * as runtime from "../../src/runtime/index.ts";
import { CODE_FILE, codeText, TEST_COMMAND, TEST_FILE, testText } from "../support/dev-agent.js";
import { devSession } from "./dev-session.js";

test("a command that fails before the tests run is not red", async () => {
  const session = await devSession({
    files: { "compile.cjs": 'process.exit(require("fs").existsSync("src") ? 2 : 0);' },
    command: `node compile.cjs && ${TEST_COMMAND}`,
  });
  await session.go("red");
  await session.go("tests");
  assert.equal(session.trail.at(-1), "red");
  assert.match(session.failure(), /gave none, which is not red/);
});

test("a test is not excused from red by an earlier task's test of the same name", async () => {
  const session = await devSession({
    tasks: 2,
    edits: {
      brief({ result }) {
        const [first, second] = result.plan.tasks;
        second.tests[0].name = first.tests[0].name;
      },
      tests: ({ files }) => Object.assign(files, { [TEST_FILE]: testText(1) }),
    },
  });
  await session.go("green");
  await session.go("red");
  await session.go("tests");
  assert.match(session.failure(), /to fail before the code is written, but it passed/);
});

test("planning again does not turn the session's own breakage into an old failure", async () => {
  const breaks = ({ files }) => Object.assign(files, { "src/one.mjs": "export default 0;\n" });
  const session = await devSession({
    files: {
      "src/one.mjs": "export default 1;\n",
      "test/one.test.mjs": `import assert from "node:assert"; import { test } from "node:test";
        import one from "../src/one.mjs"; test("one is one", () => assert.equal(one, 1));`,
    },
    edits: { code: breaks },
  });
  await session.go();
  await session.answer("replan");
  await session.go("green");
  await session.go("iterate");
  assert.equal(session.state().step, "iterate");
  assert.match(session.failure(), /"one is one" now fails/);
});

test("a first task may set up an empty project, and a planned file named like a test may be edited", async () => {
  const manifest = JSON.stringify({ scripts: { test: TEST_COMMAND } });
  const session = await devSession({
    files: { "api-spec.yaml": "paths: {}\n" },
    edits: {
      brief({ result }) {
        result.plan.tasks[0].files.push("api-spec.yaml");
        const setUp = { id: "T0", title: "Set up", files: ["package.json"], code: manifest };
        result.plan.tasks.unshift({ ...setUp, no_new_behaviour: "It only adds the manifest." });
      },
      tests: ({ files }) => Object.assign(files, { [TEST_FILE]: testText(1), [CODE_FILE]: codeText(0, 1) }),
      code(work) {
        work.files = /^# Write the code.*task 1 of/m.test(work.prompt)
          ? { "package.json": manifest }
          : { [CODE_FILE]: codeText(1), "api-spec.yaml": "paths: { /double: {} }\n" };
      },
    },
  });
  await session.go();
  const { outcome, memory } = session.state();
  assert.equal(outcome, `SUCCESS:${session.place.id}`, memory.failure && session.failure());
  assert.equal(memory.failure && session.failure(), null);
});

test("a new test command excuses no test that passed under the old one, and the outcome doubts what it does excuse", async () => {
  const check = (name) => `import assert from "node:assert"; import { test } from "node:test";
    import value from "../src/${name}.mjs"; test("${name} holds", () => assert.equal(value, 1));`;
  const [whole, broken] = ["export default 1;\n", "export default 0;\n"];
  const wider = `node --test --test-reporter=tap test/one.test.mjs ${TEST_FILE} other/two.mjs`;
  const session = await devSession({
    files: {
      "src/one.mjs": whole,
      "src/two.mjs": whole,
      "test/one.test.mjs": check("one"),
      "other/two.mjs": check("two"),
    },
    edits: {
      code: ({ files }) => Object.assign(files, { "src/one.mjs": broken, "src/two.mjs": broken }),
      brief: ({ result }, { visit }) => visit > 1 && Object.assign(result.scope.verifier, { test: wider }),
    },
  });
  await session.go("iterate");
  await runtime.redo(session.place, "SCOPE");
  await session.go("iterate");
  assert.match(session.failure(), /no new failure, but "one holds" now fails/);
  session.write("src/one.mjs", whole);
  await session.go();
  assert.match(session.state().outcome, /^SUCCESS:.*excused by a baseline taken after the work began/);
});
