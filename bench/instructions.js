// How many bytes of instructions a model gets: what the project wrote, without the session's own data.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import Handlebars from "handlebars";
import { root } from "../scripts/run.js";
import { Turn } from "../src/engine/turn.ts";
import { rolePrompt } from "../src/loader/render.ts";
import { dispatchEnvelope } from "../src/protocol/envelope.ts";
import { jsonSchemaText } from "../src/protocol/schema.ts";
import { worldOf } from "../src/runtime/world.ts";

const bytes = (text) => Buffer.byteLength(text);

/** Keeps each agent step's largest size in `sizes`. A step that is not due is tried too, since some never come up. */
export function measureSteps(mode, session, due, sizes) {
  const state = session.state();
  for (const [name, step] of Object.entries(mode.steps)) {
    if (step.kind !== "worker" && step.kind !== "judge") continue;
    const key = `${mode.name} ${name}`;
    if (name !== due.step && sizes.get(key)?.whole) continue;
    const world = worldOf(session.place, state.settings);
    const used = new Set();
    const render = (template, data) => used.add(template) && world.render(template, data);
    const scene = new Turn(state, state.updatedAt, { ...world, render });
    let data = null;
    try {
      data = scene.within(name === due.step ? due.branch : "", () => (step.data ?? step.payload)(scene));
    } catch (error) {
      // It needs results that this session does not have yet.
      if (name === due.step) throw error;
    }
    const own = step.kind === "judge" ? judgeBytes(step, data) : workerBytes(step, used);
    const known = sizes.get(key);
    const size = Math.max(known?.size ?? 0, bytes(rolePrompt(step.role)) + own);
    sizes.set(key, { size, whole: known?.whole || data !== null });
  }
}

function judgeBytes({ role }, payload) {
  const { ARTIFACT: _, ...rest } = payload ?? {};
  return bytes(dispatchEnvelope(role, rest));
}

function workerBytes({ template, result }, used) {
  const templates = [...new Set(["engine/worker", template, ...used])];
  const text = (name) => readFileSync(join(root, "templates", `${name}.hbs`), "utf8");
  return templates.reduce((sum, name) => sum + wording(Handlebars.parse(text(name))), bytes(jsonSchemaText(result)));
}

/** A template's own words, with the longer side of each condition. */
function wording({ body } = { body: [] }) {
  const size = ({ type, value, program, inverse }) =>
    type === "ContentStatement" ? bytes(value) : Math.max(wording(program), wording(inverse ?? undefined));
  return body.reduce((sum, node) => sum + size(node), 0);
}
