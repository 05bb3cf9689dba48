import assert from "node:assert/strict";
import { test } from "node:test";
import { newProject, open } from "../support/project.js";

test("kb validate takes the session's file, and a learn session's is clean", async () => {
  const session = await open();
  await session.runTo();
  const { code, json } = session.cli(["kb", "validate", "--json"]);
  assert.deepEqual([code, json().findings], [0, []]);
  assert.ok(json().entries > 0);
  session.remove(session.file("knowledge_base.md"));
  assert.match(session.cli(["kb", "validate"]).stderr, /is missing.*repair/);
});

test("a finding in a UTF-16 file is printed with its line and exits 1", () => {
  const project = newProject({
    "mi kb/knowledge_base.md": Buffer.from("\ufeff# KB\r\n\r\n* [dato] Sin más\r\n", "utf16le"),
  });
  const { code, stdout } = project.cli(["kb", "validate", "mi kb"]);
  assert.equal(code, 1);
  assert.match(stdout, /knowledge_base\.md:3: SOURCE_COMPLETENESS .*\n.*1 entry, 1 finding\./);
});

test("what is not a knowledge base is never called clean", () => {
  const project = newProject({ "notes.md": "# Notes\n- milk\n", "a.pdf": "%PDF-1.4" });
  for (const [args, cause] of [
    [["validate", "notes.md"], /no knowledge base entries/],
    [["validate", "a.pdf"], /binary/],
    [["validate", "gone.md"], /does not exist/],
    [["check"], /not a kb command/],
  ]) {
    const { code, stderr } = project.cli(["kb", ...args]);
    assert.equal(code, 2);
    assert.match(stderr, cause);
  }
});
