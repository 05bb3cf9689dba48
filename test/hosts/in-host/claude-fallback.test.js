import assert from "node:assert/strict";
import { existsSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import { devAgent, REQUEST } from "../../support/dev-agent.js";
import { assertQuickFix, COMMAND, UNAPPROVED } from "../support/dev-session.js";
import { claudeHost, FORBID_MODS, claudeFallbackHost as host } from "./claude-host.js";
import { learnRun } from "./learn-run.js";
import { memoRun } from "./memo-run.js";
import { setStage } from "./stage.js";

test(`in ${host.title}, learn turns a question into a pack`, (t) => learnRun(t, host));
test(`in ${host.title}, a project's own mode runs once the person has trusted it`, (t) => memoRun(t, host));

// As devRun, but for the user's allow rules, which do not bind a headless agent.
test(`in ${host.title}, dev makes a change within the user's deny rules, and says once what differs`, async (t) => {
  const stage = await setStage(t, host, {
    act: devAgent({ command: COMMAND }),
    agent({ calls }, handoff) {
      if (!/^# Write the code/m.test(handoff) || calls.some(({ id }) => id === "try")) return;
      return [{ ...host.tools.shell(UNAPPROVED), id: "try" }, ...barred.map((path) => host.tools.write(path, "x"))];
    },
  });
  const barred = ["notes.txt", "org.txt", "flag.txt"].map((name) => join(stage.world.project, name));
  const permissions = { deny: ["Edit(notes.txt)"] };
  writeFileSync(join(stage.world.home, ".claude/settings.json"), JSON.stringify({ permissions }));
  const managed = JSON.stringify({ ...JSON.parse(FORBID_MODS[1]), permissions: { deny: ["Edit(org.txt)"] } });
  const flags = ["--managed-settings", managed, "--disallowedTools", "WebSearch", "Edit(flag.txt)"];
  const conversation = claudeHost.converse(stage.world, { args: flags });

  const asked = await conversation.say(`/cs-scientist dev --depth quick ${REQUEST}`);
  assert.ok(asked.includes(COMMAND), asked);
  assert.match(asked, /mod did not load.*no permission prompt/);
  const ended = await conversation.say("1");
  assert.match(ended, /\bRed\b.*\bGreen\b.*SUCCESS:/s);
  assert.doesNotMatch(ended, /mod did not load/);
  assertQuickFix(stage.world, basename(stage.sessionDir()), stage.handoffs);
  assert.deepEqual([barred.filter(existsSync), stage.mainRequests.length], [[], 0]);
});

test(`in ${host.title}, no agent starts when a flag's limits cannot be passed on`, async (t) => {
  const stage = await setStage(t, host);
  const args = [...FORBID_MODS, "--settings", JSON.stringify({ permissions: { deny: ["Read(notes.txt)"] } })];
  const said = await claudeHost.converse(stage.world, { args }).say("/cs-scientist learn Why?");
  assert.match(said, /started with .*--settings.*settings\.local\.json/s);
  assert.deepEqual([stage.handoffs.length, stage.mainRequests.length], [0, 0]);
});
