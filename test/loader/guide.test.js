// The code of docs/write-a-mode.md, as it stands there.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { newProject } from "../support/project.js";
import { begun, DONE, DRAFT, filesIn, modeWith } from "./own-mode.js";

const GUIDE = readFileSync(new URL("../../docs/write-a-mode.md", import.meta.url), "utf8").replaceAll("\r\n", "\n");
const [mode, draft, confirm, notes, editing] = [...GUIDE.matchAll(/^```(?:ts|handlebars)\n(.*?)^```/gms)].map(
  ([, code]) => code,
);
const SAMPLE = { "mode.ts": mode, "draft.md": draft, "confirm.md": confirm, "notes.md": notes };

function repository(files) {
  const project = newProject(files);
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=Ann", "-c", "user.email=ann@example.org", ...args], {
      cwd: project.root,
      env: { ...project.env, PATH: process.env.PATH },
      encoding: "utf8",
    });
  git("init", "--quiet");
  git("add", ".");
  git("commit", "--quiet", "-m", "Add dark mode");
  return { project, commit: git("rev-parse", "--short", "HEAD").trim() };
}

test("the guide's sample is the one in .cs-scientist/modes", () => {
  assert.deepEqual(filesIn(new URL("../../.cs-scientist/modes/release-notes/", import.meta.url)), SAMPLE);
});

test("the guide's sample runs its command, its check, its gate and its question", async () => {
  const { project, commit } = repository({ "README.md": "An app." });
  const session = await begun(SAMPLE, { project });
  await session.answer("approve");
  assert.match(await session.prompt(), /Add dark mode/);
  const invented = await session.hand({ changes: [{ text: "It flies.", commit: "fffffff" }] });
  assert.deepEqual(invented.problems, ["fffffff is not in the log."]);
  await session.hand({ changes: [{ text: "There is a dark theme.", commit }] });
  assert.match(await session.prompt(), /There is a dark theme\..*Add dark mode/s);
  await session.judge();
  assert.match(await session.prompt(), /^- There is a dark theme\.\n\nKeep these/);
  await session.answer("keep");
  assert.equal(session.read(session.file("notes.md")), `# Release notes\n\n- There is a dark theme. (${commit})\n`);
  assert.equal(session.state().outcome, `SUCCESS:${session.place.id}`);
  assert.equal(session.cli(["verify"]).code, 0);
});

test("the guide's steps for an edit test it, and show the critic its diff", async () => {
  const scripts = { test: "node check.cjs" };
  const { project } = repository({ "package.json": JSON.stringify({ scripts }), "check.cjs": "process.exit(1);\n" });
  const guarded = /`(\{\{#if steps\.test.*?)`/.exec(GUIDE)[1];
  const files = modeWith(`${editing} ${DONE}`, "", {
    "fix.md": `Fix it. ${guarded}`,
    "memo.md": "{{steps.fix.summary}}",
  });
  const session = await begun(files, { project, allowCommands: ["npm test", "git diff"] });
  await session.hand({ summary: "Nothing yet." });
  assert.match(await session.prompt(), /`npm test` failed/);
  session.write("check.cjs", "process.exit(0);\n");
  await session.hand({ summary: "It exits with 0." });
  assert.match(await session.prompt(), /^\+process\.exit\(0\);/m);
  await session.judge();
  assert.equal(session.state().outcome, `SUCCESS:${session.place.id}`);
});

test("the checks and changes that the guide lists work in a user's mode", async () => {
  const command = JSON.stringify("node --test sum.test.cjs");
  const files = modeWith(
    `look: observe({
      commands: [${command}],
      observe: async (context, bench) => ({
        tests: (await runTests(bench, ${command})).tests.map(({ name, status }) => name + " " + status),
        nearest: nearestPassage(context.sourceText(context.sources()[0]), "the office moves to the old mill in June"),
        strays: strayFigures("It costs 450 for 12 desks.", context.file("notes.txt"), context.input),
      }),
      after: () => [{ say: "Looked.", note: { title: "Found", text: "A date." }, caveats: { date: "unconfirmed" } }],
      next: "draft",
    }), draft: agent({ ${DRAFT}, next: "done" }), ${DONE}`,
    "takesSources: true",
    { "draft.md": "{{steps.look.tests}} | {{steps.look.nearest}} | {{steps.look.strays}}" },
  );
  files["mode.ts"] =
    `import { nearestPassage, runTests, strayFigures } from "cs-scientist/evidence";\n${files["mode.ts"]}`;
  const project = newProject({
    "notes.txt": "The office moves to the old mill in May, with 12 desks.",
    "sum.test.cjs": `require("node:test")("adds", () => {});`,
  });
  const session = await begun(files, { project, sources: ["notes.txt"], allowCommands: [JSON.parse(command)] });
  assert.match(await session.prompt(), /adds passed \| .*old mill in May.* \| 450\n.*## Found\n\nA date\./s);
  await session.hand({ text: "We move." });
  assert.equal(session.state().outcome, `SUCCESS:${session.place.id} (unconfirmed)`);
});
