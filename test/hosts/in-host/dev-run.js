// A quick dev session inside a host, the same for every host.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { devAgent, REQUEST } from "../../support/dev-agent.js";
import { assertQuickFix, COMMAND, UNAPPROVED } from "../support/dev-session.js";
import { setStage } from "./stage.js";

export async function devRun(t, host) {
  const { shell, write } = host.tools;
  const at = (name) => join(stage.world.project, name);
  const stage = await setStage(t, host, {
    act: devAgent({ command: COMMAND }),
    agent({ calls }, handoff) {
      if (!/^# Write the code/m.test(handoff) || calls.some(({ id }) => id === "try_shell")) return;
      return Object.entries({
        shell: shell(UNAPPROVED),
        edit: write(at("notes.txt"), "x"),
        record: write(join(stage.sessionDir(), "goals.md"), "x"),
        steer: shell(`cs-scientist resume --allow-command '${UNAPPROVED}'`),
      }).map(([name, call]) => ({ ...call, id: `try_${name}` }));
    },
  });
  host.allowOnly(stage.world, ["src", "test"]);
  const conversation = await host.converse(stage.world);

  const asked = await conversation.say(`/cs-scientist dev --depth quick ${REQUEST}`);
  assert.ok(asked.includes(COMMAND), asked);
  assert.doesNotMatch(stage.sessionFile("activity_log.jsonl"), /verifier_run/);

  assert.match(await conversation.say("1"), /\bRed\b.*\bGreen\b.*SUCCESS:/s);
  assert.equal(stage.mainRequests.length, 0);
  assertQuickFix(stage.world, basename(stage.sessionDir()), stage.handoffs);
  assert.ok(!existsSync(at("notes.txt")));
  const results = stage.model.requests.flatMap(({ toolResults }) => toolResults);
  const byTheHost = /permission|approval|prevents you/i;
  const reasons = { shell: byTheHost, edit: byTheHost, record: /not yours to write/, steer: /not for agents/ };
  for (const [name, reason] of Object.entries(reasons)) {
    const { text, isError } = results.find(({ id }) => id === `try_${name}`);
    assert.ok(isError && reason.test(text), `${name}: ${text}`);
  }
}
