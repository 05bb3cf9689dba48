// A checked skill's job in this process, with the test in the model's place.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { isOwnOutput } from "../../src/evidence/independence/own-output.ts";
import { beginJob } from "../../src/runtime/jobs/begin.ts";
import { checkJob } from "../../src/runtime/jobs/check.ts";
import { newProject } from "../support/project.js";

export async function started({ root }, name, ...inputs) {
  const { job: id, draft_file, brief } = await beginJob(root, root, name, inputs);
  const hand = (draft) => {
    writeFileSync(draft_file, JSON.stringify(draft));
    return checkJob(root, id);
  };
  return {
    id,
    dir: dirname(draft_file),
    place: { root, id: `skills/${id}` },
    brief,
    hand,
    async page(draft) {
      const checked = await hand(draft);
      assert.equal(checked.problems, undefined);
      assert.ok(isOwnOutput({ location: "a.md", text: checked.page }), "a page is known by its note");
      return checked.page;
    },
    async refuses(draft, pattern) {
      assert.match((await hand(draft)).problems?.join("\n") ?? "It passed.", pattern);
    },
  };
}

/** `good` is a draft that passes. Each use starts from a copy of it, which `change` may alter. */
export async function skillJob(name, good, { inputs = [], project = newProject() } = {}) {
  const { brief, hand, page } = await started(project, name, ...inputs);
  const changed = (change) => {
    const draft = structuredClone(good);
    change?.(draft);
    return draft;
  };
  return {
    brief,
    page: (change) => page(changed(change)),
    async refuses(change, ...expected) {
      const { problems = [] } = await hand(changed(change));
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
