import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { driving } from "./conversation.js";

test("a conversation whose session was removed is told so, and repair lets it go on", async () => {
  const talk = await driving();
  await talk.work(1);
  const { root, id } = talk.place();
  rmSync(join(root, ".cs-scientist"), { recursive: true });
  const said = /existed here and has been removed.*git clean.*repair --session.*\/cs-scientist pause/s;
  assert.match((await talk.tool({ kind: "other" })).reason, said);
  assert.match((await talk.type("What happened?")).text, said);
  assert.match((await talk.command("resume")).text, said);
  assert.match((await talk.command("repair")).text, /is restored from its copy/);
  await talk.command("pause");
  await talk.idle();
  await talk.command("resume");
  await talk.work(1);
  assert.deepEqual([talk.state().id, talk.state().step], [id, "task01.build"]);
});
