import assert from "node:assert/strict";
import { mkdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { isInside } from "../../src/hosts/paths.ts";
import { driving, makeProject } from "./conversation.js";

test("a write through a link to a missing file outside the project is left to the user's settings", async () => {
  const talk = await driving();
  const { agent } = await talk.dispatch();
  const own = join(talk.root, ".cs-scientist", talk.place().id, "actions", talk.state().actions[0].id, "result.json");
  const write = () => talk.tool({ kind: "write", paths: [own] }, agent);
  assert.equal((await write()).kind, "approve");
  mkdirSync(dirname(own), { recursive: true });
  symlinkSync(join(makeProject(), "missing.json"), own);
  assert.equal((await write()).kind, "pass");
});

test("a loop of links is judged where it stands", () => {
  const root = makeProject();
  symlinkSync("loop/a", join(root, "loop"));
  assert.equal(isInside(root, join(root, "loop/file")), true);
});
