// A checked skill in this process, with the test in the model's place.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { begin, check } from "../../src/toolbox/skills/cycle.ts";
import { openJob } from "../../src/toolbox/skills/job.ts";
import { newProject } from "../support/project.js";

/** `good` is a draft that passes. Each use starts from a copy of it, which `change` may alter. */
export async function skillJob(name, good, { inputs = [], project = newProject() } = {}) {
  const { job, draft_file, brief } = await begin(project.root, project.root, name, inputs);
  const handIn = (change) => {
    const draft = structuredClone(good);
    change?.(draft);
    writeFileSync(draft_file, JSON.stringify(draft));
    return check(openJob(project.root, job));
  };
  return {
    brief,
    async page(change) {
      const checked = await handIn(change);
      assert.equal(checked.problems, undefined);
      return checked.page;
    },
    async refuses(change, ...expected) {
      const { problems = [] } = await handIn(change);
      assert.equal(problems.length, expected.length, `${change}\n${problems.join("\n")}`);
      for (const [at, pattern] of expected.entries()) assert.match(problems[at], pattern);
    },
  };
}

export const LESSON = {
  topic: "Fracciones",
  audience: "Niños de 10 años",
  objectives: [{ id: "O1", action: "Ordenar fracciones", criterion: "2 de 2 series correctas" }],
  materials: ["Tiras de papel"],
  blocks: [
    { title: "Tiras", kind: "teach", minutes: 50, objectives: ["O1"], teacher: "Dobla una tira." },
    { title: "Pausa", kind: "break", minutes: 15 },
    { title: "Salida", kind: "check", minutes: 10, learners: "Responden a solas." },
  ],
  misconceptions: [{ belief: "1/4 > 1/3", response: "Comparar las tiras." }],
  check: [{ objectives: ["O1"], task: "Ordena 3/4 y 2/3.", answer: "2/3, 3/4" }],
};
