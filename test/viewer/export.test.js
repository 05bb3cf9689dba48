import assert from "node:assert/strict";
import { appendFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { viewCommand } from "../../src/cli/view.ts";
import { newProject, open } from "../support/project.js";

test("an export does not replace the record through a link to the project", async (t) => {
  const session = await open();
  const link = join(newProject().root, "link");
  symlinkSync(session.root, link, "junction");
  const before = process.cwd();
  process.chdir(session.root);
  t.after(() => process.chdir(before));
  const journal = session.read(session.file("journal.jsonl"));
  for (const name of ["journal.jsonl", "new/page.html"])
    await assert.rejects(viewCommand({ export: join(link, session.file(name)) }), /holds the record itself/);
  assert.equal(session.read(session.file("journal.jsonl")), journal);
});

test("an export of a damaged journal says so on stderr and in its JSON", async () => {
  const session = await open();
  const exported = () => session.cli(["view", "--export", "page.html", "--json"]);
  assert.equal(exported().stderr, "");
  appendFileSync(join(session.root, session.file("journal.jsonl")), "{}\n");
  const { code, stdout, stderr } = exported();
  assert.equal(code, 0);
  assert.match(stderr, /line \d+ is not a journal line.*cs-scientist verify/s);
  assert.deepEqual(JSON.parse(stdout).notices, stderr.trimEnd().split("\n"));
});
