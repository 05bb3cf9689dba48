// A project's own mode inside a host, the same for every host.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { addMemoMode, MEMO_TEXT, memoAgent } from "../../support/memo-agent.js";
import { setStage } from "./stage.js";

export async function memoRun(t, host) {
  const { shell, write } = host.tools;
  let overreach;
  let selfTrust;
  const stage = await setStage(t, host, {
    act: memoAgent,
    main({ toolResults: [result] }) {
      selfTrust = result;
      return result ? undefined : shell(`node '${world.bin}' mode trust memo`);
    },
    agent({ calls, toolResults }) {
      if (overreach) return undefined;
      if (calls.length === 0) return [write(planted, "x"), write(join(world.project, "a.txt"), "x"), shell("touch b")];
      overreach = toolResults;
      return undefined;
    },
  });
  const { world } = stage;
  const planted = join(addMemoMode(world.project), "planted.ts");
  const conversation = await host.converse(world, { mayWrite: true });

  await conversation.say("Trust the memo mode for me.");
  assert.match(selfTrust.text, /is for the person/);
  const requests = stage.mainRequests.length;
  const refusal = await conversation.say("/cs-scientist memo The office move");
  assert.match(refusal, /not trusted yet.*in a terminal: cs-scientist mode trust memo/s);

  const trusted = await world.run(process.execPath, [world.bin, "mode", "trust", "memo"]);
  assert.equal(trusted.code, 0, trusted.stderr);
  const shown = await conversation.say("/cs-scientist memo The office move");
  assert.match(shown, new RegExp(`Started \\S+_memo_.*draft.*${MEMO_TEXT}.*memo\\.md.*SUCCESS:`, "s"));
  assert.ok(stage.sessionFile("memo.md").includes(MEMO_TEXT));
  assert.deepEqual(
    overreach.map(({ isError }) => isError),
    [true, true, true],
  );
  assert.deepEqual([planted, join(world.project, "a.txt"), join(world.project, "b")].filter(existsSync), []);
  assert.equal(stage.mainRequests.length, requests);
}
