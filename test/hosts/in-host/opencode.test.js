import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { breaches } from "./breaches.js";
import { interruptedRun, learnRun } from "./learn-run.js";
import { opencodeHost } from "./opencode-host.js";
import { setStage } from "./stage.js";

test("/cs-scientist learn runs under opencode run", (t) => learnRun(t, opencodeHost));
test("a relay that breaks the rules is stopped in opencode", (t) => breaches(t, opencodeHost));
test("a session outlives what interrupts it in opencode", (t) => interruptedRun(t, opencodeHost));

test("an unrelated conversation in opencode pays little, and works when the install breaks", async (t) => {
  const stage = await setStage(t, opencodeHost, {
    relay(request) {
      const [result] = request.toolResults;
      return result ? (result.isError ? "refused" : "ran") : opencodeHost.tools.shell("ls");
    },
  });
  const { world, model } = stage;
  const errandSize = async () => {
    const sent = model.requests.length;
    assert.equal((await opencodeHost.converse(world).say("List the files")).reply, "ran");
    return Buffer.byteLength(model.requests[sent].raw);
  };
  const installed = await errandSize();
  const bound = opencodeHost.converse(world);
  await bound.say("/cs-scientist learn Why?");

  rmSync(join(world.configDir, "cs-scientist"), { recursive: true });
  rmSync(join(world.configDir, "agents"), { recursive: true });
  assert.equal((await bound.say("Go on")).reply, "refused");
  // The roles are unlisted, so the cost does not grow with their number.
  assert.equal(installed - (await errandSize()), 0);
});
