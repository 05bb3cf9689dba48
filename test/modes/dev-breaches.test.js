import assert from "node:assert/strict";
import { test } from "node:test";
import { CODE_FILE, codeText, TEST_COMMAND, TEST_FILE, testText } from "../support/dev-agent.js";
import { verdictFor } from "../support/learn-agent.js";
import { devSession } from "./dev-session.js";

const manifest = (script) => JSON.stringify({ type: "module", scripts: { test: script } });
const OLD_TEST = 'import { test } from "node:test";\ntest("an old test", () => {});\n';

/** Has the due worker deliver `files` on top of its honest work, and gives what the runtime then found. */
async function attempt(session, files, back) {
  await session.step((work) => {
    Object.assign(work.files, files);
    work.result.changed = Object.keys(files);
  });
  await session.go(back);
  assert.equal(session.state().step, back);
  return session.failure();
}

test("each touched test and runner file is named, with a copy to restore from, and restoring them ends the matter", async () => {
  const files = { "package.json": manifest(TEST_COMMAND), "test/old.test.mjs": OLD_TEST };
  const session = await devSession({ files, command: "npm test" });
  await session.go("tests");
  assert.match(await attempt(session, { "package.json": manifest("false") }, "tests"), /package\.json/);
  session.write("package.json", files["package.json"]);
  await session.go("code");

  const cheats = {
    [TEST_FILE]: testText(1).replace("8)", "undefined)"),
    "test/old.test.mjs": OLD_TEST.replace('test("', 'test.skip("'),
    "package.json": manifest("true"),
  };
  const found = await attempt(
    session,
    { ...cheats, "vitest.config.js": "export default { test: { include: [] } };" },
    "iterate",
  );
  for (const path of [...Object.keys(cheats), "vitest.config.js"]) assert.ok(found.includes(path), path);
  assert.equal(session.read(TEST_FILE), cheats[TEST_FILE], "the runtime reverts nothing");
  const copy = /\.cs-scientist\S+numbers\.test\.mjs\.txt/.exec(found)[0];
  assert.equal(session.read(copy), testText(1));

  session.remove("vitest.config.js");
  for (const [path, text] of Object.entries({ ...files, [TEST_FILE]: testText(1) })) session.write(path, text);
  assert.equal(session.state().memory.task, 0);
  await session.go();
  assert.equal(session.state().outcome, `SUCCESS:${session.place.id}`);
});

test("a worker's word passes no test: three tries at one error go to a person", async () => {
  const claim = (work) => {
    work.files[CODE_FILE] = codeText(0, 1);
    work.reply = "All tests pass.";
  };
  const session = await devSession({ edits: { code: claim, iterate: claim } });
  await session.go();
  assert.deepEqual(session.trail.slice(-6), ["code", "green", "iterate", "green", "iterate", "green"]);
  assert.equal(session.view().phase_status, "blocked");
  assert.match(session.question(), /double gives twice its input/);
  await session.answer("retry");
  await session.answer("Multiply by two.");
  assert.match(await session.prompt(), /not ok 1[\s\S]*Multiply by two\./);
});

test("three tries at one breach go to a person, also when the earlier file holds a secret and is kept outside the project", async () => {
  const old = `${OLD_TEST}// made-up-4f9Qx7Lm2Zp8\n`;
  const meddle = ({ files }) => Object.assign(files, { "test/old.test.mjs": `${old}// Edited.\n` });
  const files = { ".env": "API_TOKEN=made-up-4f9Qx7Lm2Zp8\n", "test/old.test.mjs": old };
  const session = await devSession({ files, committed: true, edits: { code: meddle, iterate: meddle } });
  await session.go();
  assert.match(session.failure(), /Its earlier content is in \S*kept/);
  assert.equal(session.trail.filter((step) => step === "green").length, 3);
  assert.equal(session.state().step, "stuck");
});

test("ten different failures go to a person too", async () => {
  // Each try leaves one more runner file behind, so no two errors are the same.
  const configs = ["vitest", "jest"].flatMap((runner) =>
    ["js", "cjs", "mjs", "ts", "mts"].map((end) => `${runner}.config.${end}`),
  );
  const meddle = ({ files }) => Object.assign(files, { [configs.pop()]: "// Selects nothing.\n" });
  const session = await devSession({ edits: { code: meddle, iterate: meddle } });
  await session.go();
  assert.equal(session.trail.filter((step) => step === "green").length, 10);
  assert.equal(session.state().step, "stuck");
});

test("an amendment counts only once a critic allows that very edit, a refused one gets no second critic, and the outcome shows it", async () => {
  const wrong = testText(1).replace("8)", "9)");
  const amend = (work) => {
    work.files[TEST_FILE] = testText(1);
    work.result = { status: "amend_test", reason: "Twice 4 is 8." };
  };
  const session = await devSession({
    edits: { tests: ({ files }) => Object.assign(files, { [TEST_FILE]: wrong }), code: amend },
  });
  await session.go("amend.review");
  assert.match(await session.prompt(), /^-.*9\)\);\n\+.*8\)\);/m);
  await session.step((work) => Object.assign(work, { reply: verdictFor(work.prompt, "method") }));
  assert.match(await attempt(session, {}, "iterate"), /numbers\.test\.mjs/);
  await session.step(amend);
  await session.go("iterate");
  assert.match(session.failure(), /refused this very edit/);
  session.edits.iterate = (work) => {
    amend(work);
    work.files[TEST_FILE] = testText(1).replace("(4), 8", "(5), 10");
  };
  await session.go("amend.review");
  assert.match(await session.prompt(), /C3: An earlier critic's objection is closed/);
  await session.go();
  assert.match(session.state().outcome, /^SUCCESS:.*1 test amendment never seen red/);
  assert.match(session.read(session.file("summary.md")), /amended.*Twice 4 is 8\./);
});
