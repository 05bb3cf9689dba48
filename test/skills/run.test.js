// A checked skill as an ordinary session, whose request is its input.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { MENU_MODES } from "../../src/loader/catalog.ts";
import { MANUAL } from "../../src/protocol/action.ts";
import { next, start, submit } from "../../src/runtime/index.ts";
import { SKILLS } from "../../src/runtime/jobs/job.ts";
import { fileTools } from "../hosts/support/file-tools.js";
import { startModel } from "../hosts/support/model.js";
import { CLI, makeWorld } from "../hosts/support/world.js";
import { newProject } from "../support/project.js";

const EXPLANATION = {
  concept: "Binary search",
  in_short: "It halves the range.",
  researcher: {
    explanation: "Each look gives one bit.",
    terms: [{ term: "look", meaning: "a comparison" }],
    question: "How many for 4,000?",
    answer: "Twelve.",
    statement: "It is optimal.",
    limits: ["Only among comparisons."],
  },
};

async function promptFor(project, mode, topic) {
  const place = await start(project.root, { mode, topic }, MANUAL);
  const [action] = (await next(place)).actions;
  return { place, prompt: project.read(action.task_prompt_file ?? action.gate_prompt_file) };
}

test("a skill runs headless, with a refused draft corrected, and is not in the menu", async (t) => {
  const model = await startModel(t);
  const world = makeWorld(t, { model, hosts: ["claude"] });
  const tasks = [];
  model.handler = (request) => {
    if (request.toolResults.length > 0) return "Done.";
    const task = request.prompts.at(-1);
    tasks.push(task);
    const draft = tasks.length === 1 ? { ...EXPLANATION, in_short: "See Knuth (1971)." } : EXPLANATION;
    return [fileTools(request).write(join(world.project, /Result file: `(.+)`/.exec(task)[1]), JSON.stringify(draft))];
  };
  const cli = (...args) => world.run(process.execPath, [CLI, ...args]);
  const { code, stdout, stderr } = await cli("run", "concept-explainer", "binary search, researcher");
  assert.equal(code, 0, stderr + stdout);
  assert.match(stdout, /explanation\.md.*^SUCCESS:\S+_concept-explainer_\d+$/ms);
  assert.match(tasks[0], /- `researcher`.*binary search, researcher/s);
  assert.match(tasks[1], /reads as a reference/);
  assert.equal((await cli("verify")).code, 0);
  assert.deepEqual(
    SKILLS.filter((name) => MENU_MODES.includes(name)),
    [],
  );
});

test("a request gives what the inputs of a job would", async () => {
  const project = newProject({
    "api/Makefile": "lint:\n\tvet\n",
    "r.md": "It packs well.\n",
    "kb.md": "- [FACT] F1: It packs — Source: Manual\n",
  });
  for (const [mode, topic, expected] of [
    ["concept-explainer", "what a researcher does", /- `accessible`.*- `practitioner`.*- `researcher`/s],
    ["lesson-plan", "fractions, year 5, 45 minutes", /a lesson of 45 minutes/],
    ["project-onboarding", "api/ for a tester", /Paths start at `api\/`.*`make lint`/s],
    ["notebooklm", "an faq of r.md, please", /¶1 It packs well/],
    ["paper-outline", "kb.md", /F1 \[FACT/],
    ["paper-outline", "gone.md for a workshop", /"gone\.md" is neither a file/],
  ])
    assert.match((await promptFor(project, mode, topic)).prompt, expected);
  await assert.rejects(promptFor(project, "lesson-plan", "fractions for year 5"), /length is missing.*run lesson-plan/);
});

test("a guide that keeps inventing goes back to its agent with the reason, and then to the person", async () => {
  const project = newProject({ "a.md": "A." });
  const { place } = await promptFor(project, "project-onboarding", "for a tester");
  const guide = {
    title: "A",
    summary: "A.",
    map: [{ path: "lib", about: "?" }],
    reading: [{ path: "a.md", about: "A." }],
  };
  let [action] = (await next(place)).actions;
  for (const expected of ["invoke_agent", "invoke_agent", "human_gate"]) {
    project.write(action.result_file, JSON.stringify(guide));
    await submit(place, action.id, MANUAL, {});
    [action] = (await next(place)).actions;
    assert.equal(action.action, expected);
    assert.match(project.read(action.task_prompt_file ?? action.gate_prompt_file), /- lib does not exist/);
  }
});
