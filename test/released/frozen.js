// A frozen session is one JSON file that maps each path of its project to that file's text. In that form no line-end
// conversion, ignore rule, formatter or test runner can reach the files.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { MANUAL } from "../../src/protocol/action.ts";
import { answer, next, submit } from "../../src/runtime/index.ts";
import { handIn } from "../support/cast.js";
import { newProject } from "../support/project.js";

export const RELEASED = fileURLToPath(new URL("../fixtures/released", import.meta.url));

export function releases() {
  return existsSync(RELEASED) ? readdirSync(RELEASED).filter((name) => /^\d/.test(name)) : [];
}

export function frozenFile(release, name) {
  return join(RELEASED, release, `${name}.json`);
}

/** The user's state is kept by project path, so the new place has no head, checkpoint or approval. */
export function thaw(release, name) {
  const { session, files } = JSON.parse(readFileSync(frozenFile(release, name), "utf8"));
  const project = newProject(files);
  return { ...project, files, place: { root: project.root, id: session } };
}

/** Plays the agents and the person until `stop` says so or the session ends. Gives the last `next`. */
export async function play(session, stop = () => false) {
  for (;;) {
    const due = await next(session.place);
    const [action] = due.actions;
    if (!action || stop(action)) return due;
    const { id, instance, input } = handIn(session, action, "agent");
    if (action.action === "human_gate") await answer(session.place, id, MANUAL, input);
    else {
      const { accepted, problems } = await submit(session.place, id, MANUAL, { instance, reply: input });
      if (!accepted) throw new Error(`Honest work was refused at ${id}: ${problems}`);
    }
  }
}
