import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { test } from "node:test";
import manifest from "../../package.json" with { type: "json" };
import { MENU_MODES } from "../../src/loader/catalog.ts";
import { verify } from "../../src/runtime/verify/index.ts";
import { subjectsAt } from "../../src/runtime/verify/subject.ts";
import { agentOf, SUCCESS } from "../support/cast.js";
import { frozenFile, play, releases, thaw } from "./frozen.js";

/** This lesson's exercises were set before Tier 3 had to test every concept. */
const ENDINGS = {
  "0.1.0 teach": /^SUCCESS:\S+ \(unverified, never tested: "Break-even"; mastered: "Runs", "Pairs"\)$/,
};

function opens(session, status) {
  const json = (...args) => {
    const run = session.cli([...args, "--json"]);
    assert.equal(run.code, 0, `${args.join(" ")}: ${run.stderr}${run.stdout}`);
    return run.json();
  };
  const report = json("status");
  const stored = JSON.parse(session.files[`.cs-scientist/${session.place.id}/session_state.json`]);
  assert.equal(report.status, status);
  for (const key of ["session_id", "topic", "phase", "iteration_count"]) assert.equal(report.state[key], stored[key]);
  assert.equal(json("verify", "--strict").sessions[0].status, status);
  json("view", "--export", "page.html");
  assert.ok(session.read("page.html").includes(session.place.id));
  session.remove("page.html");
  assert.equal(json("negative-results").session, session.place.id);
  for (const [path, text] of Object.entries(session.files)) assert.equal(session.read(path), text, `${path} changed`);
  return report;
}

test("this version has frozen sessions, and the package leaves them out", () => {
  assert.ok(releases().includes(manifest.version), "Run: node --import tsx test/released/freeze-sessions.js");
  assert.deepEqual(
    manifest.files.filter((entry) => /^(\.?\/)?(test\b|\*|\.?$)/.test(entry)),
    [],
  );
});

for (const release of releases()) {
  // An earlier release has no session of a mode that came after it.
  const had = (mode) => release === manifest.version || existsSync(frozenFile(release, `${mode}-finished`));
  for (const mode of MENU_MODES.filter(had)) {
    test(`a ${mode} session that ${release} finished opens and verifies`, () => {
      const session = thaw(release, `${mode}-finished`);
      assert.match(opens(session, "completed").outcome, SUCCESS);
    });

    test(`a ${mode} session that ${release} left half way opens, and goes on to its end`, async () => {
      const session = { ...thaw(release, `${mode}-half-way`), agent: agentOf(mode) };
      opens(session, "active");
      assert.match((await play(session)).outcome, ENDINGS[`${release} ${mode}`] ?? SUCCESS);
      const journal = `.cs-scientist/${session.place.id}/journal.jsonl`;
      assert.ok(session.read(journal).startsWith(session.files[journal]), "The old lines were rewritten");
      assert.deepEqual((await verify(subjectsAt(session.root)[0], { strict: true })).problems, []);
    });
  }
}

test("a check that 0.1.0 excused just before the last review must pass after all", async () => {
  const session = { ...thaw("0.1.0", "dev-excused-check"), agent: agentOf("dev") };
  const isMending = ({ task_prompt_file }) => task_prompt_file && /^# Mend/m.test(session.read(task_prompt_file));
  const { outcome, actions } = await play(session, isMending);
  assert.equal(outcome, null);
  assert.match(session.read(actions[0].task_prompt_file), /failed, and it must exit with 0/);
});
