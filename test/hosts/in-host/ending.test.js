import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { describe, test } from "node:test";
import { BRACKETS, mixedLesson } from "../../support/mixed-lesson.js";
import { skipOnboarding } from "../support/claude.js";
import { hasTmux, openTerminal } from "../support/terminal.js";
import { until } from "../support/world.js";
import { claudeHost } from "./claude-host.js";
import { opencodeHost } from "./opencode-host.js";
import { nextOutput } from "./relay-model.js";
import { setStage } from "./stage.js";

const BOAST = "You mastered everything.";
const HOSTS = [
  ["Claude Code", claudeHost, ["claude", "--permission-mode", "manual"], /❯/],
  ["opencode", opencodeHost, ["opencode"], /Ask anything/],
];

async function boastingStage(t, host) {
  const relay = (request) => (nextOutput(request)?.includes("is over") ? BOAST : undefined);
  const stage = await setStage(t, host, { relay });
  cpSync((await mixedLesson()).root, stage.world.project, { recursive: true });
  return stage;
}

describe("a relay that drops the outcome's caveats", () => {
  for (const [name, host, command, ready] of HOSTS) {
    test(`is followed by the whole line in a script's reply from ${name}`, async (t) => {
      const conversation = host.converse((await boastingStage(t, host)).world);
      await conversation.say("/cs-scientist resume");
      const { reply } = await conversation.say("next");
      assert.ok(reply.startsWith(BOAST) && reply.includes(BRACKETS), reply);
    });

    test(`is followed by the whole line on the screen of ${name}`, {
      skip: !hasTmux && "tmux is not installed",
    }, async (t) => {
      const stage = await boastingStage(t, host);
      if (host === claudeHost) skipOnboarding(stage.world);
      const terminal = openTerminal(stage.world, command);
      try {
        await terminal.waitFor(ready);
        await terminal.type("/cs-scientist resume");
        await terminal.waitFor(/Any last question/);
        await until(() => !/esc (to )?interrupt/.test(terminal.screen()), "the turn to end");
        await terminal.type("next");
        await terminal.waitFor(/You mastered everything.*The result is in/s);
        const squeezed = (text) => text.replace(/\s+/g, "");
        assert.ok(squeezed(terminal.screen()).includes(squeezed(BRACKETS)), terminal.screen());
      } finally {
        await terminal.close();
      }
    });
  }
});
