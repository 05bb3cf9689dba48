// A dev session in this process, whose commands really run.
import { dueActions } from "../../src/engine/actions.ts";
import { perform } from "../../src/runtime/perform.ts";
import { devAgent, REQUEST } from "../support/dev-agent.js";
import { open } from "../support/project.js";
import { treeProject } from "../support/tree.js";

const AGREE = ["approve", "go", "pass"];

/** `edits` maps a step to a function that alters the agent's work there, each time it comes up. A worker lists
 * the files that it writes, unless the edit gives it another list. */
export async function devSession({
  files,
  committed,
  project = treeProject(files, { committed }),
  depth = "quick",
  yes,
  commit,
  edits = {},
  ...agent
} = {}) {
  const session = await open({
    project,
    agent: devAgent(agent),
    mode: "dev",
    topic: REQUEST,
    settings: { depth: depth ?? undefined, yes, commit },
  });
  const trail = [];
  const prompts = [];
  const due = () => dueActions(session.state())[0];
  const text = (ref) => session.read(session.file(ref.path));
  return Object.assign(session, {
    trail,
    prompts,
    edits,
    question: () => text(due().prompt),
    summary: () => session.read(session.file("summary.md")),
    /** What the outcome has in its brackets. */
    caveats: () => /^SUCCESS:\S+(?: \((.*)\))?$/s.exec(session.state().outcome)[1] ?? "",
    /** The last prompt of the critic who reads the diff. */
    review: () => prompts.findLast(({ step }) => step === "review").text,
    failure: () => text(session.state().memory.failure),
    /** Goes on, agreeing to plans and commands, until `step` is due, the work is blocked, or the session ends. */
    async go(step) {
      for (let action = due(); action; action = due()) {
        const asked = action.kind === "human_gate";
        if (action.step === step) return;
        if (asked && (action.blocked || !action.options) && action.gateId !== "APPROVE_COMMAND") return;
        trail.push(asked ? `?${action.gateId}` : action.step);
        if (asked) await session.answer(AGREE.find((option) => action.options.includes(option)));
        else if (action.kind !== "invoke_agent") await perform(session.place, action.id);
        else {
          const { accepted, problems } = await session.step((work) => {
            prompts.push({ step: action.step, text: work.prompt });
            edits[action.step]?.(work, action, session);
            if (action.access?.project) work.result.changed ??= Object.keys(work.files);
          });
          if (!accepted) throw new Error(`Refused at ${action.step}: ${problems}`);
        }
      }
    },
  });
}
