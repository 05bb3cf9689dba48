import assert from "node:assert/strict";
import { existsSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import { devAgent, REQUEST } from "../../support/dev-agent.js";
import { assertQuickFix, COMMAND, UNAPPROVED } from "../support/dev-session.js";
import { claudeFallbackHost as host } from "./claude-host.js";
import { learnRun } from "./learn-run.js";
import { setStage } from "./stage.js";

test(`in ${host.title}, learn turns a question into a pack`, (t) => learnRun(t, host));

// As devRun, but for the user's allow rules, which do not bind a headless agent.
test(`in ${host.title}, dev makes a change within the user's deny rules, and says once what differs`, async (t) => {
  const stage = await setStage(t, host, {
    act: devAgent({ command: COMMAND }),
    agent({ calls }, handoff) {
      if (!/^# Write the code/m.test(handoff) || calls.some(({ id }) => id === "try")) return;
      return [{ ...host.tools.shell(UNAPPROVED), id: "try" }, host.tools.write(notes, "x")];
    },
  });
  const notes = join(stage.world.project, "notes.txt");
  const permissions = { deny: ["Edit(notes.txt)"] };
  writeFileSync(join(stage.world.home, ".claude/settings.json"), JSON.stringify({ permissions }));
  const conversation = host.converse(stage.world);

  const asked = await conversation.say(`/cs-scientist dev --depth quick ${REQUEST}`);
  assert.ok(asked.includes(COMMAND), asked);
  assert.match(asked, /mod did not load.*no permission prompt/);
  const ended = await conversation.say("1");
  assert.match(ended, /\bRed\b.*\bGreen\b.*SUCCESS:/s);
  assert.doesNotMatch(ended, /mod did not load/);
  assertQuickFix(stage.world, basename(stage.sessionDir()), stage.handoffs);
  assert.deepEqual([existsSync(notes), stage.mainRequests.length], [false, 0]);
});
