import assert from "node:assert/strict";
import { test } from "node:test";
import { Plan } from "../../src/evidence/plan/schemas.ts";
import { inOrder, planProblems } from "../../src/evidence/plan/tasks.ts";

const task = (id, more) => ({ id, title: "Add it", requirements: ["R1"], files: ["a.js"], code: "f()", ...more });
const problems = (...tasks) => planProblems(Plan.parse({ tasks }), ["R1"]).join("\n");

test("each fault of a plan is named", () => {
  assert.match(problems(task("A", { requirements: [] })), /R1 has no task/);
  assert.match(problems(task("A", { requirements: ["R1", "R9"] })), /R9, which is no requirement/);
  assert.match(problems(task("A"), task("A")), /Two tasks have the id A/);
  assert.match(problems(task("A", { depends_on: ["Z"] })), /Z, which is no task/);
  assert.match(problems(task("A", { depends_on: ["B"] }), task("B", { depends_on: ["A"] })), /A, B form a cycle/);
  for (const path of ["../x", "/etc/x", "C:\\x", "a/../../x", ".git/config", ".cs-scientist/x"])
    assert.match(problems(task("A", { files: [path] })), /Give a project file/, path);
  for (const code of ["TBD", "...", "f() {\n  // TODO\n}", "def f():\n  # implement later"])
    assert.match(problems(task("A", { code })), /placeholder/, code);
});

test("honest plans pass: spread syntax, Spanish, a to-do app, many files and a folder", () => {
  assert.equal(problems(task("A", { title: "List TODO items", code: "f(...args) // todo el texto" })), "");
  assert.equal(problems(task("A", { files: [..."abcdef", "./a", "src/"] })), "");
});

test("a task follows those that it depends on", () => {
  const { tasks } = Plan.parse({ tasks: [task("A", { depends_on: ["C"] }), task("B"), task("C")] });
  assert.deepEqual(
    inOrder(tasks).map(({ id }) => id),
    ["B", "C", "A"],
  );
});
