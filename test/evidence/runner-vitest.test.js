import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { RUNNER_COMMANDS, suggestCommands } from "../../src/evidence/tests/suggest.ts";
import { bench, outcomes, red, said } from "./bench.js";
import { javascript, runnerCases } from "./runner-cases.js";

const manifest = JSON.stringify({ scripts: { test: "vitest" } });

function project(t, files) {
  const made = bench(t, { "package.json": manifest, ".npmrc": "update-notifier=false", ...files });
  symlinkSync(
    fileURLToPath(new URL("../runners/node_modules", import.meta.url)),
    join(made.root, "node_modules"),
    "junction",
  );
  return made;
}

runnerCases({ runner: "Vitest", command: RUNNER_COMMANDS.Vitest, project, ...javascript("vitest") });

test("Vitest's reporters all give the same tests and the same load error", async (t) => {
  const { tests } = project(t, {
    "a b.test.mjs": `import { describe, test } from "vitest";
      describe("été", () => { test("a & b", () => {}); test("c", () => { throw new Error("no"); }); test.todo("d"); });`,
    "bad.test.mjs": "import './missing.mjs';",
  });
  const { Vitest: command } = suggestCommands((path) => (path === "package.json" ? manifest : null));
  const others = ["tap", "junit", "json"].map((reporter) => `node_modules/.bin/vitest run --reporter=${reporter}`);
  for (const run of await Promise.all(
    [command, ...others].map((line, n) => tests(line, { outputFile: join(bench(t).root, `${n}`) })),
  )) {
    assert.deepEqual(
      outcomes(run),
      ["failed a b.test.mjs > été > c", "passed a b.test.mjs > été > a & b", "skipped a b.test.mjs > été > d"],
      run.output,
    );
    assert.match(run.errors.join(), /^bad.test.mjs did not load/);
  }
});

test("Vitest: a crashed hook is not red, and a stub that throws in the body is", async (t) => {
  const { tests } = project(t, {
    "stub.mjs": 'export const stub = () => { throw new Error("not written"); };',
    "a.test.mjs": `import { afterAll, beforeEach, describe, test } from "vitest";
      import { stub } from "./stub.mjs";
      describe("a", () => { beforeEach(async () => { await 0; stub(")"); }); test("hooked", () => {}); });
      describe("b", () => { beforeEach(stub); test("hidden", () => {}); });
      describe("c", () => { afterAll(() => stub()); test.each([1])("own", async () => { await 0; stub(); }); });`,
  });
  const run = await tests(RUNNER_COMMANDS.Vitest, { env: { FORCE_COLOR: "1" } });
  assert.match(said(red(run, ["hooked"])), /own body.*Error: not written$/);
  const { problems, unconfirmed } = red(run, ["own", "hidden"]);
  assert.deepEqual([problems, unconfirmed], [[], ["hidden"]]);
  assert.match(run.errors.join(), /^a.test.mjs > c did not load, or failed outside its tests/);
});
