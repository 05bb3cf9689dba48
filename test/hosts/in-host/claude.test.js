import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { breaches } from "./breaches.js";
import { claudeHost } from "./claude-host.js";
import { devRun } from "./dev-run.js";
import { interruptedRun } from "./learn-run.js";
import { researchRun } from "./research-run.js";
import { setStage } from "./stage.js";

test("/cs-scientist learn ends well under claude -p, though the relay breaks every rule", (t) =>
  breaches(t, claudeHost));
test("/cs-scientist dev makes a change in Claude Code, within the user's own permissions", (t) =>
  devRun(t, claudeHost));
test("/cs-scientist research gathers its angles side by side in Claude Code", (t) => researchRun(t, claudeHost));
test("a session outlives what interrupts it in Claude Code", (t) => interruptedRun(t, claudeHost));

test("when the install breaks, a bound conversation's tools are closed and another's still work", async (t) => {
  const stage = await setStage(t, claudeHost, {
    relay(request) {
      rmSync(join(stage.world.pluginDir, "dist"), { recursive: true, force: true });
      const [result] = request.toolResults;
      return result ? (result.isError ? "refused" : "ran") : claudeHost.tools.shell("ls");
    },
  });
  const say = (text) => claudeHost.converse(stage.world, { mayWrite: true }).say(text);
  assert.equal((await say("/cs-scientist learn Why?")).reply, "refused");
  assert.equal((await say("List the files")).reply, "ran");
});
