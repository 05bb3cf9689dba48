import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { readGoalLines } from "../../src/protocol/goals-file.ts";
import { readVerdict } from "../../src/protocol/verdict.ts";
import { newProject, open } from "../support/project.js";

test("a critic's indented lists are read entry by entry", () => {
  const reply = `VERDICT: FAIL
GATE: G
CRITERIA:
  - C1: unmet. No bounds.
  - **C2**: unmet. Wrong.
FAILURES:
  - [method] No bounds.
    - C1 asks for them.
  - [domain] Wrong concept.`;
  const { value } = readVerdict(reply, "G", 2);
  assert.deepEqual(
    value?.failures.map(({ kind }) => kind),
    ["method", "domain"],
  );
});

test("a tick with stray spaces closes its goal, and a goal may begin like a field", () => {
  for (const box of ["[x ]", "[ x]", "[ X ]", "[✔]", "[✅]"]) {
    const [{ text, status }] = readGoalLines(`- ${box} HIGH | Ship it | phase: BUILD`);
    assert.deepEqual([text, status], ["Ship it", "completed"], box);
  }
  assert.equal(readGoalLines("- [x] LOW | Result: a demo | phase: BUILD")[0]?.text, "Result: a demo");
});

test("a question in a legacy encoding of another script is refused, and a Western one is read", async () => {
  const gbk = Buffer.from("ced2cfebd1a7cfb0bbbab4e6204854545020b5c4d4adc0ed", "hex");
  await assert.rejects(open({ topic: gbk }), /Save it as UTF-8/);
  const session = await open({ topic: Buffer.from("¿Qué es la caché? Ação, größe.", "latin1") });
  assert.equal(session.read(session.file("question-utf8.md")), "¿Qué es la caché? Ação, größe.");
});

test("a time limit too long for a timer is refused by name", async () => {
  const project = newProject({ ".cs-scientist/config.json": '{"limits":{"agent_seconds":9999999}}' });
  await assert.rejects(open({ project }), /limits\.agent_seconds.*2147483/);
});

test("a question file that links to itself is refused as bad input", async () => {
  const project = newProject();
  symlinkSync("q.md", join(project.root, "q.md"));
  await assert.rejects(open({ project, topic: undefined, file: "q.md" }), { exitCode: 2 });
});

test("a start that fails leaves no folder behind, so the next try gets the same name", async () => {
  const project = newProject({ input: "a file where the folder goes" });
  await assert.rejects(open({ project }), { code: "ENOTDIR" });
  project.remove("input");
  assert.match((await open({ project })).place.id, /^pack_learn_/);
});
