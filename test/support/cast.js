// Sessions on the manual cycle, each with the scripted agent and person of its mode.
import { devAgent, REQUEST } from "./dev-agent.js";
import { learnAgent } from "./learn-agent.js";
import { newProject, open } from "./project.js";
import * as research from "./research-agent.js";
import * as review from "./review-agent.js";
import * as teach from "./teach-agent.js";

const CASTS = {
  learn: { cast: learnAgent },
  dev: { cast: devAgent, topic: REQUEST },
  research: {
    cast: research.researchAgent,
    topic: research.QUESTION,
    files: research.SOURCES,
    sources: [research.SOURCE_FOLDER],
  },
  teach: { cast: teach.teachAgent, topic: teach.TOPIC, files: teach.SOURCES, sources: [teach.NOTES] },
  review: { cast: review.reviewAgent, topic: review.REQUEST, makeProject: review.changedProject },
};
const AGREE = ["approve", "go", "run", "pass", "mine"];

/** An outcome line with no override, waiver or other caveat. */
export const SUCCESS = /^SUCCESS:\S+( \(mastered\))?$/;

export function agentOf(mode) {
  return CASTS[mode].cast();
}

export async function begin(mode, { files: more, project, agent = agentOf(mode), ...given } = {}) {
  const { cast: _, files, makeProject = newProject, ...request } = CASTS[mode];
  project ??= makeProject({ ...files, ...more });
  const session = await open({ project, agent, mode, settings: { depth: "quick" }, ...request, ...given });
  return Object.assign(session, { agent });
}

/** Does the agent's or the person's part of an action, and gives the command that hands it in under `name`. */
export function handIn(session, action, name) {
  const rest = ["--json", "--session", session.place.id];
  if (action.action === "human_gate") {
    const text = action.options?.find((option) => AGREE.includes(option));
    const input = text ?? teach.student()(session.read(action.gate_prompt_file));
    return { id: action.id, args: ["answer", action.id, ...rest], input };
  }
  const { files, reply } = session.agent(session.read(action.task_prompt_file));
  for (const [path, text] of Object.entries(files)) session.write(path, text);
  const instance = action.resume ?? `${action.id}-${name}`;
  return { id: action.id, instance, args: ["submit", action.id, "--instance", instance, ...rest], input: reply };
}
