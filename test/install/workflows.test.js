import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { cli, put, ROOT, scratch, snapshot } from "./support.js";

const BOTH = ["design-gate.js", "plan-gate.js"];

function setUp(t) {
  const home = scratch(t);
  const folder = join(home, ".claude/workflows");
  const run = (...args) => cli(args, { HOME: home, PATH: "" }, { cwd: home });
  const findings = () =>
    JSON.parse(run("doctor", "--claude", "--json").stdout)
      .hosts[0].findings.filter(({ id }) => id !== "host_not_found")
      .map(({ id, severity }) => `${severity} ${id}`);
  const present = () => (fs.existsSync(folder) ? fs.readdirSync(folder).sort() : []);
  return { home, run, findings, present, plan: join(folder, "plan-gate.js") };
}

test("the saved workflows come only on request, stay through a plain install, and go with uninstall", (t) => {
  const { home, run, findings, present, plan } = setUp(t);
  const refusal = run("install", "--opencode", "--workflows");
  assert.deepEqual([refusal.code, snapshot(home)], [2, {}]);
  assert.match(refusal.stderr, /Only Claude Code runs saved workflows/);
  run("install", "--claude");
  assert.deepEqual(present(), []);
  assert.match(run("install", "--claude", "--workflows").stdout, /wrote the saved workflow .*plan-gate\.js/);
  assert.deepEqual(fs.readFileSync(plan), fs.readFileSync(join(ROOT, "workflows/plan-gate.js")));
  assert.match(run("install", "--claude").stdout, /already installed/);
  fs.rmSync(plan);
  assert.deepEqual(findings(), ["problem files_missing"]);
  run("install", "--claude");
  assert.deepEqual(present(), BOTH);
  run("uninstall", "--claude");
  assert.ok(!fs.existsSync(join(home, ".claude")));
});

test("a workflow that is the person's own, or that they edited, is neither replaced nor removed", (t) => {
  const { run, findings, present, plan } = setUp(t);
  put(plan, "mine");
  assert.match(run("install", "--claude", "--workflows").stdout, /Kept .*plan-gate\.js: cs-scientist did not write it/);
  assert.deepEqual([present(), fs.readFileSync(plan, "utf8")], [BOTH, "mine"]);
  assert.deepEqual(findings(), ["warning name_taken"]);

  fs.rmSync(plan);
  run("install", "--claude");
  put(plan, "edited");
  assert.deepEqual(findings(), ["warning files_edited"]);
  assert.match(run("install", "--claude", "--no-workflows").stdout, /Kept .*plan-gate\.js: it was edited/);
  run("install", "--claude");
  assert.deepEqual([present(), fs.readFileSync(plan, "utf8")], [["plan-gate.js"], "edited"]);
});
