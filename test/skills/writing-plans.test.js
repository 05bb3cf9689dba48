import assert from "node:assert/strict";
import { test } from "node:test";
import { newProject, open } from "../support/project.js";
import { skillJob } from "./job.js";

const task = (id, requirement, file, depends_on) => ({
  id,
  title: `Write ${file}`,
  requirements: [requirement],
  depends_on,
  files: [file],
  tests: [{ name: `${id} works`, file: "slug_test.go", asserts: '`Slug("A b")` is `"a-b"`' }],
  code: 'const doc = "```"\nfunc Slug(s string) string { return s }',
});
const PLAN = {
  title: "Slugs",
  scope: {
    problem: "Titles need slugs.",
    requirements: [
      { id: "R1", text: "Words are joined." },
      { id: "R2", text: "The route uses `a|b`." },
    ],
    done_when: "The tests pass.",
    verifier: { level: 2, test: "go test -json ./..." },
  },
  plan: { tasks: [task("T2", "R2", "main.go", ["T1"]), task("T1", "R1", "slug.go", [])] },
};
const goProject = () => newProject({ "go.mod": "module x\n", "main.go": "package main\n", "mi spec.md": "Slugs." });
const planning = (inputs = [], project = goProject()) => skillJob("writing-plans", PLAN, { inputs, project });

test("the brief names the spec and the project's test command, and its example passes", async () => {
  const job = await planning(["mi spec.md"]);
  assert.match(job.brief, /spec: `mi spec\.md`.*- Go: `go test -json/s);
  assert.doesNotMatch(job.brief, /- Cargo:/);
  const example = JSON.parse(job.brief.match(/^\{"title".*/m)[0]);
  assert.match(await job.page((draft) => Object.assign(draft, example)), /^# URL slugs.*`slug\('A {2}Cat'\)` is/s);
  await assert.rejects(planning(["gone.md"]), { exitCode: 2, message: /"gone\.md" does not exist/ });
});

test("a plan is in dependency order, tells new files from old, and is taken whole as a dev session's topic", async () => {
  const project = goProject();
  const page = await (await planning([], project)).page();
  assert.deepEqual(page.match(/(?<=^## Task )\w+/gm), ["T1", "T2"]);
  assert.ok(page.includes("| R2 | The route uses `a\\|b`. | T2 |"));
  assert.ok(page.includes("- `slug.go` (new): T1\n- `slug_test.go` (new): T1, T2\n- `main.go`: T2\n"));
  assert.ok(page.includes(`\`\`\`\`go\n${PLAN.plan.tasks[0].code}\n\`\`\`\``));
  assert.match(page, /\| Id \| Requirement \|.*- Run the tests with: `go test.*## How to work\n\nFor each task/s);
  project.write("plan.md", page);
  const session = await open({ project, mode: "dev", topic: undefined, file: "plan.md" });
  assert.ok((await session.prompt()).includes(page.trim()));
});

test("dev mode's checks refuse a plan here as they would there", async () => {
  const { refuses } = await planning();
  await refuses(({ plan }) => plan.tasks.shift(), /Requirement R2 has no task/);
  await refuses(({ plan }) => plan.tasks[1].depends_on.push("T2"), /form a cycle/);
  await refuses(({ plan }) => (plan.tasks[0].code = "// TODO"), /T2 holds the placeholder/);
  await refuses(({ plan }) => (plan.tasks[0].tests = []), /T2 has no test that will fail first/);
  await refuses(({ plan }) => (plan.tasks[0].files = ["../x.go"]), /Give a project file/);
  await refuses(({ scope }) => scope.requirements.push(scope.requirements[0]), /Two requirements have the id R1/);
});

test("a task's commands, file names and code stay code, and hide nothing", async () => {
  const page = await (await planning()).page(({ plan, scope }) => {
    const [second, first] = plan.tasks;
    first.id = second.depends_on[0] = "*T1*";
    scope.requirements[1].id = second.requirements[0] = "*R2*";
    second.files = ["a`b.go", "notes.txt"];
    second.tests[0].file = "c`d_test.go";
    second.setup = ["mkdir `go env GOPATH`/bin"];
    second.command = "go test -json `go list ./...`";
    second.remove_tests = ["Old <b>one</b>"];
    second.code = "// \u001b[8mhidden \u202ereversed";
  });
  for (const line of [
    "- Files: `` a`b.go `` `notes.txt` `` c`d_test.go ``",
    "- Meets: \\*R2\\*",
    "- After: \\*T1\\*",
    "- Set-up, run first by the runtime: `` mkdir `go env GOPATH`/bin ``",
    "- Test command: `` go test -json `go list ./...` ``",
    '- Test "T2 works" in `` c`d_test.go ``:',
    '- Removes the test "Old \\<b>one\\</b>"',
    "```text\n// [8mhidden reversed\n```",
  ])
    assert.ok(page.includes(line), line);
});

test("a command keeps its lines and tabs", async () => {
  const page = await (await planning()).page(({ plan, scope }) => {
    plan.tasks[0].setup = ["# deps\r\ngo mod tidy"];
    scope.formatter = "cut -d'\t' -f1 list | xargs gofmt -w";
  });
  assert.match(page, /runtime: \n {2}```sh\n {2}# deps\n {2}go mod tidy\n {2}```\n- Test "/);
  assert.ok(page.includes("with: \n  ```sh\n  cut -d'\t' -f1 list | xargs gofmt -w\n  ```\n"));
});

test("a made-up password stays in a plan's code, and the user's own secret does not", async () => {
  const project = newProject({ ".env": "API_KEY=madeup0123456789abc\n" });
  const code = 'login({ password: "hunter2abc", key: "madeup0123456789abc" })';
  const page = await (await planning([], project)).page(({ plan }) => (plan.tasks[0].code = code));
  assert.match(page, /password: "hunter2abc", key: "MASKED-SECRET/);
  assert.equal(project.cli(["skill", "save", "writing-plans-1", "plan.md"]).code, 0);
});
