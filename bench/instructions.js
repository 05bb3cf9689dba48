// How many bytes of instructions a model gets: what the project wrote, without the session's own data.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import Handlebars from "handlebars";
import { modes } from "#modes";
import { root } from "../scripts/run.js";
import { Turn } from "../src/engine/turn.ts";
import { TASK_GUIDE, verifierGuide } from "../src/evidence/plan/text.ts";
import { compile } from "../src/loader/compile.ts";
import { renderCompiled, rolePrompt } from "../src/loader/render.ts";
import { dispatchEnvelope } from "../src/protocol/envelope.ts";
import { resultSchemaText } from "../src/protocol/worker-result.ts";
import { worldOf } from "../src/runtime/world.ts";

const bytes = (text) => Buffer.byteLength(text);

/** Gives an `onStep` for `scriptedSession`, which keeps each agent step's largest size in `sizes`. */
export async function stepMeasurer(modeName, sizes) {
  const { definition, templates } = await modes[modeName]();
  const render = renderCompiled(templates);
  const used = new Set();
  const mode = compile(modeName, definition, (template, data) => used.add(template) && render(template, data));
  return (session, due) => {
    const state = session.state();
    // A step that is not due is tried too, since some never come up.
    for (const [name, step] of Object.entries(mode.steps)) {
      if (step.kind !== "worker" && step.kind !== "judge") continue;
      const key = `${modeName} ${name}`;
      const known = sizes.get(key);
      if (name !== due.step && known?.whole) continue;
      const scene = new Turn(state, state.updatedAt, worldOf(session.place, state.settings), mode);
      let written = null;
      used.clear();
      try {
        written = scene.within(name === due.step ? due.branch : "", () => (step.task ?? step.payload)(scene));
      } catch (error) {
        // It needs results that this session does not have yet.
        if (name === due.step) throw error;
      }
      const files = () => [...used.add(definition.steps[name].prompt)].map((file) => `modes/${modeName}/${file}`);
      const own =
        step.kind === "judge" ? judgeBytes(step, written) : workerBytes(step, files()) + guideBytes(written ?? "");
      const size = Math.max(known?.size ?? 0, bytes(rolePrompt(step.role)) + own);
      sizes.set(key, { size, whole: known?.whole || written !== null });
    }
  };
}

/** The guides that the evidence has as code, less their lists of commands. */
function guideBytes(task) {
  const paragraphs = `${TASK_GUIDE}${verifierGuide(() => null)}`.match(/^[^-\n].*\n+/gm);
  return bytes(paragraphs.filter((text) => task.includes(text.slice(0, 40))).join(""));
}

function judgeBytes({ role }, payload) {
  const { ARTIFACT: _, ...rest } = payload ?? {};
  return bytes(dispatchEnvelope(role, rest));
}

function workerBytes({ result }, files) {
  const size = (file) => wording(Handlebars.parse(readFileSync(join(root, file), "utf8")));
  return ["templates/engine/worker.hbs", ...files].reduce(
    (sum, file) => sum + size(file),
    bytes(resultSchemaText(result)),
  );
}

/** A template's own words, with the longer side of each condition. */
function wording({ body } = { body: [] }) {
  const size = ({ type, value, program, inverse }) =>
    type === "ContentStatement" ? bytes(value) : Math.max(wording(program), wording(inverse ?? undefined));
  return body.reduce((sum, node) => sum + size(node), 0);
}
