// Users' modes in a throwaway project.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { findFolder } from "../../src/loader/catalog.ts";
import { recordConsent } from "../../src/loader/consent.ts";
import { readFolder } from "../../src/loader/folder.ts";
import { loadMode } from "../../src/loader/load.ts";
import { MANUAL } from "../../src/protocol/action.ts";
import * as runtime from "../../src/runtime/index.ts";
import { reloadMode } from "../../src/runtime/reload.ts";
import { verdictFor } from "../support/learn-agent.js";
import { newProject, open } from "../support/project.js";

export const FOLDER = ".cs-scientist/modes/memo";
export const MEMO = filesIn(new URL("../fixtures/modes/memo/", import.meta.url));
export const DRAFT = `prompt: "draft.md", result: z.object({ text: z.string() })`;
export const DONE = `done: document({ template: "memo.md", path: "memo.md" })`;

export function filesIn(folder) {
  return Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(new URL(name, folder), "utf8")]));
}

/** The memo's files with other steps, which start on line 3 of mode.ts. */
export function modeWith(steps, fields = "", files = {}) {
  const builders = "agent, ask, choose, consult, council, critic, document, end, evaluator, gate, observe, run";
  const text = `import { ${builders}, defineMode, keep, z } from "cs-scientist/mode";
export default defineMode({ api: 1, description: "Write a memo", ${fields && `${fields},`} steps: {
${steps}
} });\n`;
  return { ...MEMO, "mode.ts": text, ...files };
}

export function write(project, files, folder = FOLDER) {
  for (const [path, content] of Object.entries(files)) project.write(`${folder}/${path}`, content);
  return project;
}

export function trusted(files, project = newProject()) {
  const folder = findFolder(write(project, files).root, "memo");
  recordConsent(folder, readFolder(folder));
  return project;
}

/** Why the mode does not load. */
export async function refusal(files) {
  const error = await loadMode("memo", trusted(files).root).then(
    () => assert.fail("It loaded."),
    (thrown) => thrown,
  );
  assert.equal(error.exitCode, 2, error.stack);
  return error.message;
}

export async function begun(files, { project = newProject(), ...request } = {}) {
  const session = await open({ project: trusted(files, project), mode: "memo", topic: "the office move", ...request });
  const submit = (action, reply) =>
    runtime.submit(session.place, action.id, MANUAL, { instance: action.resume ?? `agent-${action.id}`, reply });
  return Object.assign(session, {
    async hand(result, action) {
      const due = action ?? (await session.due());
      session.write(due.result_file, JSON.stringify(result));
      return submit(due);
    },
    judge: async (failure) => submit(await session.due(), verdictFor(await session.prompt(), failure)),
    async mend(mended) {
      const mode = await loadMode("memo", trusted(mended, project).root);
      return reloadMode(session.place, mode, mode.source);
    },
  });
}
