import assert from "node:assert/strict";
import { readdirSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { scratchPath } from "../../src/hosts/relay/binding.ts";
import { noticesSize, postNotices, takeNotices } from "../../src/hosts/relay/notices.ts";
import { newProject } from "../support/project.js";

test("notices come once and in order, and a post that a crash cut short costs no other", () => {
  const host = { name: "claude", conversation: "one", stateDir: newProject().root };
  postNotices(host, ["Cut short."]);
  const folder = scratchPath(host, "posted");
  truncateSync(join(folder, readdirSync(folder)[0]), 5);
  const notices = Array.from({ length: 30 }, (_, at) => `Line ${at}\nof two.`);
  for (const notice of notices) postNotices(host, [notice]);
  assert.ok(noticesSize(host) >= notices.join("").length);
  assert.deepEqual([takeNotices(host), takeNotices(host), noticesSize(host)], [notices, [], 0]);
});
