import { existsSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { dueAgentAction } from "../../engine/actions.ts";
import { loseBranch } from "../../engine/fan-out.ts";
import type { State } from "../../engine/state.ts";
import { readUpTo } from "../../evidence/read-up-to.ts";
import { render } from "../../loader/render.ts";
import { type AgentAction, MANUAL } from "../../protocol/action.ts";
import { refused } from "../../protocol/fault.ts";
import { resultPath } from "../../protocol/paths.ts";
import { isToolless } from "../../protocol/roles.ts";
import { howToRaise } from "../../protocol/settings.ts";
import { decodeText } from "../../protocol/text.ts";
import { writeWhole } from "../../store/files.ts";
import { peek } from "../../store/load.ts";
import { takeLock } from "../../store/lock.ts";
import type { Place } from "../../store/project.ts";
import { maskReply } from "../agents-text.ts";
import { submit } from "../results.ts";
import { transact } from "../transact.ts";
import { sceneOf } from "../world.ts";
import { briefConversation, briefSubagent, deliveryFile } from "./brief.ts";
import { advance, DRAFT, jobFile, jobName, openJob, openWork, returnToDraft } from "./job.ts";
import { isDraftAccepted, pageOf } from "./page.ts";

export type Checked = { problems: string[] } | { further: string } | { file: string; page: string; notes: string[] };

interface HandedIn {
  problems: string[];
  notices: string[];
}

/** Hands in what has been written, and says what follows. `name` is a job's, or JOB/ACTION for a subagent's branch. */
export async function checkJob(root: string, name: string): Promise<Checked> {
  const [, job = name, branch] = /^(.+)\/(a\d+)$/.exec(name) ?? [];
  const place = await openJob(root, job);
  if (branch) return checkBranch(place, branch);
  // A check takes several turns, and the session's own lock is free between them.
  const release = takeLock(jobFile(place, "actions"));
  return checkDraft(place).finally(release);
}

async function checkDraft(place: Place): Promise<Checked> {
  // The engine would ask the person about a page that is edited or gone.
  const before = pageOf(place);
  if (before) writeWhole(before.file, before.text);
  let checked: Checked | undefined;
  try {
    const { problems, notices } = await handInAll(place);
    checked = problems.length > 0 ? { problems } : await whatFollows(place, notices);
    return checked;
  } finally {
    // The page exists only while the draft that it was made from passes.
    if (before && !(checked && "page" in checked)) rmSync(before.file, { force: true });
  }
}

async function checkBranch(place: Place, id: string): Promise<Checked> {
  const action = openWork(peek(place)).branches.find((open) => open.id === id);
  if (!action) throw refused(`${id} of ${jobName(place)} takes no more results. Reply with one line, and stop.`);
  const { problems } = await handIn(place, action);
  return problems.length > 0 ? { problems } : { further: "Accepted. Reply with one line, and stop." };
}

async function handInAll(place: Place): Promise<HandedIn> {
  const { own, branches, critics } = openWork(peek(place));
  if (branches.length > 0) return { problems: await endBranches(place, branches), notices: [] };
  if (own?.state === "open" && own.visit === 1 && own.rejections === 0) return { problems: [], notices: [] };
  // First, so that a critic's no counts even if the draft has changed since.
  for (const critic of critics.filter((each) => existsSync(deliveryFile(place, each)))) {
    await handIn(place, critic);
    rmSync(deliveryFile(place, critic));
  }
  if (critics.length > 0 && isDraftAccepted(place) && !questionIn(peek(place))) return { problems: [], notices: [] };
  return handIn(place, await returnToDraft(place));
}

/** A branch with no passing result is lost, unless none has one. */
async function endBranches(place: Place, branches: AgentAction[]): Promise<string[]> {
  const problems: string[] = [];
  for (const action of branches) {
    const isWritten = existsSync(deliveryFile(place, action));
    if (isWritten && (await handIn(place, action)).problems.length === 0) continue;
    const why = isWritten ? "its result did not pass the checks" : "no result was written";
    problems.push(`${action.branch}: ${why}. Tell a new subagent: ${await briefSubagent(place, action)}`);
  }
  const { step, fanOuts, fanning } = peek(place);
  if (fanning && Object.keys(fanOuts[step]?.done ?? {}).length === 0) return problems;
  await transact(place, (turn) => {
    for (const { id } of openWork(turn.state).branches) {
      const action = dueAgentAction(turn.state, id);
      turn.emit({ type: "action_withdrawn", id, reason: "it has no passing result" });
      loseBranch(turn, action, action.rejections > 0 ? "threw" : "null");
    }
  });
  return [];
}

async function handIn(place: Place, action: AgentAction): Promise<HandedIn> {
  const state = peek(place);
  const [file, limit] = [deliveryFile(place, action), state.settings.limits.result_bytes];
  const bytes = readUpTo(file, limit);
  if (!bytes) return { problems: [`${file} does not exist. Write it first.`], notices: [] };
  if (bytes.length > limit) {
    const raise = howToRaise("result_bytes", "check again");
    const problem = `${basename(file)} is over ${limit} bytes. Shorten it, or have the person ${raise}.`;
    return { problems: [problem], notices: [] };
  }
  const text = maskReply(place, state, decodeText(bytes));
  if (!isToolless(action.role)) writeWhole(join(place.root, resultPath(place.id, action.id)), text);
  const { problems, notices } = await submit(place, action.id, MANUAL, { reply: text });
  return { problems: problems.map((problem) => problem.replace(/^result\.json: /, "")), notices };
}

async function whatFollows(place: Place, earlier: string[]): Promise<Checked> {
  const notices = [...earlier, ...(await advance(place))];
  const state = peek(place);
  const { own, branches, critics } = openWork(state);
  const job = jobName(place);
  const lines = await Promise.all([...branches, ...critics].map((action) => briefSubagent(place, action)));
  if (branches.length > 0) return { further: render("jobs/branches", { job, lines }).trim() };
  if (own?.visit === 1) return { further: await briefConversation(place) };
  const asked = critics.length > 0 ? [render("jobs/critics", { job, lines }).trim()] : [];
  const page = pageOf(place);
  if (page?.isCurrent && !own && !questionIn(state))
    return { file: page.file, page: page.text, notes: [...notices, ...asked] };
  return asked[0] ? { further: asked[0] } : { problems: objectionsIn(place, state) };
}

/** A step that sends an accepted draft back lists what is wrong with it in a note. */
function objectionsIn(place: Place, state: State): string[] {
  const note = (openWork(state).own ?? state).notes.at(-1);
  if (note && isDraftAccepted(place)) return sceneOf(place, state).read(note.text).trim().slice(2).split("\n- ");
  return [`${DRAFT} has a "status" in place of a draft. If you cannot write one honestly, say so and stop.`];
}

function questionIn({ actions }: State): boolean {
  return actions.some(({ kind }) => kind === "human_gate");
}
