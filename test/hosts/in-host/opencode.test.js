import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { breaches } from "./breaches.js";
import { devRun } from "./dev-run.js";
import { interruptedRun } from "./learn-run.js";
import { opencodeHost } from "./opencode-host.js";
import { researchRun } from "./research-run.js";
import { setStage } from "./stage.js";

test("/cs-scientist learn ends well under opencode run, though the relay breaks every rule", (t) =>
  breaches(t, opencodeHost));
test("/cs-scientist dev makes a change in opencode, within the user's own permissions", (t) => devRun(t, opencodeHost));
test("/cs-scientist research gathers its angles side by side in opencode", (t) => researchRun(t, opencodeHost));
test("a session outlives what interrupts it in opencode", (t) => interruptedRun(t, opencodeHost));

test("when the install breaks in opencode, a bound conversation's tools are closed", async (t) => {
  const stage = await setStage(t, opencodeHost, {
    relay(request) {
      const [result] = request.toolResults;
      return result ? (result.isError ? "refused" : "ran") : opencodeHost.tools.shell("ls");
    },
  });
  const { world } = stage;
  const bound = opencodeHost.converse(world);
  await bound.say("/cs-scientist learn Why?");

  rmSync(join(world.configDir, "cs-scientist"), { recursive: true });
  rmSync(join(world.configDir, "agents"), { recursive: true });
  assert.equal((await bound.say("Go on")).reply, "refused");
});
