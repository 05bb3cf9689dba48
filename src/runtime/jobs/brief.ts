// What the conversation and its subagents are told to do.
import { agentStepOf, type WorkerStep } from "../../engine/mode.ts";
import { splitPrompt } from "../../engine/prompts.ts";
import { sessionMode } from "../../loader/load.ts";
import { render } from "../../loader/render.ts";
import { type AgentAction, MANUAL } from "../../protocol/action.ts";
import { isToolless } from "../../protocol/roles.ts";
import { jsonSchemaText } from "../../protocol/schema.ts";
import { writeWhole } from "../../store/files.ts";
import { peek } from "../../store/load.ts";
import type { Place } from "../../store/project.ts";
import { claim } from "../results.ts";
import { sceneOf } from "../world.ts";
import { DRAFT, jobFile, jobName, returnToDraft } from "./job.ts";

/** The hosts cut off a command's output not far above this. */
const MOST_BYTES_SHOWN = 26_000;

/** The task of the conversation's open action, which counts as dispatched from then on. */
export async function briefConversation(place: Place): Promise<string> {
  const action = await returnToDraft(place);
  await claim(place, action.id, MANUAL);
  const brief = await taskOf(place, action);
  if (Buffer.byteLength(brief) <= MOST_BYTES_SHOWN) return brief;
  const file = jobFile(place, "brief.md");
  writeWhole(file, brief);
  return `The brief of the job ${jobName(place)} is long. Read all of \`${file}\`, and do what it says.`;
}

/** Writes a subagent's prompt, and gives the one line that it is to be told. */
export async function briefSubagent(place: Place, action: AgentAction): Promise<string> {
  const file = jobFile(place, `${action.id}-prompt.md`);
  const critic = (): string => {
    const parts = splitPrompt(sceneOf(place, peek(place)).read(action.prompt));
    return render("jobs/critic", { ...parts, file: deliveryFile(place, action) });
  };
  writeWhole(file, isToolless(action.role) ? critic() : await taskOf(place, action));
  return `Read \`${file}\` and do what it says.`;
}

/** Where an action's result is written. Hosts allow JSON at the top of a job's folder without asking. */
export function deliveryFile(place: Place, { id, role, branch }: AgentAction): string {
  return jobFile(place, isToolless(role) ? `${id}-reply.md` : branch ? `${id}.json` : DRAFT);
}

async function taskOf(place: Place, action: AgentAction): Promise<string> {
  const scene = sceneOf(place, peek(place), await sessionMode(place));
  const step = agentStepOf(scene, action) as WorkerStep;
  return render("jobs/brief", {
    job: action.branch ? `${jobName(place)}/${action.id}` : jobName(place),
    task: scene.within(action.branch, () => step.task(scene).trim()),
    notes: action.notes.map(({ title, text }) => ({ title, text: scene.read(text).trimEnd() })),
    root: place.root,
    file: deliveryFile(place, action),
    schema: jsonSchemaText(step.result),
    isBranch: Boolean(action.branch),
  });
}
