import type { Audited, Findings } from "../../engine/audit.ts";
import { evolve, seal } from "../../engine/evolve.ts";
import type { Mode } from "../../engine/mode.ts";
import { emptyState, type State } from "../../engine/state.ts";
import { Turn } from "../../engine/turn.ts";
import type { AgentAction, Ref } from "../../protocol/action.ts";
import type { Event } from "../../protocol/events.ts";
import { oneLine } from "../../protocol/text.ts";
import { readVerdict } from "../../protocol/verdict.ts";
import { readWorkerResult } from "../../protocol/worker-result.ts";
import { keyOf, refsIn } from "./files.ts";
import type { Judged } from "./gates.ts";

/** A shorter piece of an artifact could be in a template's own words by chance. */
const TELLING_CHARACTERS = 20;

/** A judge's action: the session as it set out, and as its result came in. */
interface Hearing {
  action: AgentAction;
  asked: State;
  answer?: { result: Ref; state: State; seq: number };
  decided: Set<string>;
}

/** Each PASS was given for the gate and the artifacts that it is recorded for, and is used once. */
export function checkVerdicts(session: Audited, mode: Mode, findings: Findings): void {
  const isPass = (event: Event): event is Judged => event.type === "gate_judged" && event.verdict === "PASS";
  const judges = new Set(session.commits.flatMap(({ events }) => events.filter(isPass).map(({ action }) => action)));
  const hearings = new Map<string, Hearing>();
  let state = emptyState();
  for (const commit of session.commits) {
    for (const event of commit.events) {
      const before = state;
      state = evolve(state, event);
      if (event.type === "action_opened" && event.action.kind === "invoke_agent" && judges.has(event.action.id)) {
        const decided = hearings.get(event.action.id)?.decided ?? new Set<string>();
        hearings.set(event.action.id, { action: event.action, asked: before, decided });
      }
      const answered = event.type === "result_accepted" && hearings.get(event.id);
      if (answered) answered.answer = { result: event.result, state, seq: commit.seq };
      const hearing = isPass(event) && hearings.get(event.action);
      if (!hearing) continue;
      const problem = misuse(session, mode, hearing, event, commit.seq);
      if (problem) findings.checked("gates", `${event.gate} passed at ${event.action} ${problem}.`);
      hearing.decided.add(event.gate);
    }
    state = seal(state, commit);
  }
}

function misuse({ scene }: Audited, mode: Mode, hearing: Hearing, judged: Judged, seq: number): string | null {
  const { action, asked, answer, decided } = hearing;
  // `checkGates` names a pass with no verdict, and a verdict that is no PASS.
  if (!answer) return null;
  if (answer.seq !== seq || decided.has(judged.gate)) return "on a verdict that was given earlier";
  const foreign = [action.prompt, answer.result].find(
    ({ path }) => path.split("/", 2).join("/") !== `actions/${action.id}` || path.includes(".."),
  );
  if (foreign) return `on ${foreign.path}, which is another action's`;

  const turnAt = (state: State): Turn =>
    Object.assign(new Turn(state, scene.at, scene.world), { branch: action.branch ?? "" });
  const step = mode.steps[action.step];
  if ((step?.kind !== "judge" && step?.kind !== "worker") || step.role !== action.role)
    return `in ${action.step}, which judges nothing`;
  const reply = scene.read(answer.result);
  const payload = step.kind === "judge" ? step.payload(turnAt(asked)) : null;
  // Only the step knows what it binds a verdict to, so it takes the result again, in a turn that is thrown away.
  const again = turnAt(answer.state);
  if (step.kind === "judge") {
    const reading = readVerdict(reply, payload?.GATE ?? judged.gate, 0);
    if ("problems" in reading) return `on a verdict that was not given for it (${reading.problems.join("; ")})`;
    step.accept(again, reading.value, action);
  } else {
    const reading = readWorkerResult(reply, step.result);
    if ("problems" in reading || reading.value.status !== "done") return "on a result that is no evaluation";
    step.accept(again, reading.value.result, action);
  }
  const due = again.events.find((event): event is Judged => event.type === "gate_judged" && event.gate === judged.gate);
  if (!due) return `on a verdict of ${action.step}, which does not decide that gate`;
  if (due.artifacts.map(keyOf).join() !== judged.artifacts.map(keyOf).join())
    return `for ${pathsOf(judged.artifacts)}, and its judge had ${pathsOf(due.artifacts)}`;

  const earlier = new Set(refsIn(asked).map(keyOf));
  const late = judged.artifacts.filter((ref) => !earlier.has(keyOf(ref)));
  if (late.length > 0) return `for ${pathsOf(late)}, which came after its judge was asked`;
  if (!payload) return null;
  const [shown, prompt] = [oneLine(Object.values(payload).join("\n")), oneLine(scene.read(action.prompt))];
  // By the artifact's own words and not by the whole prompt, so that a later release may reword its templates.
  const unseen = judged.artifacts.filter((ref) =>
    piecesOf(scene.read(ref), ref).some((piece) => !prompt.includes(piece) && shown.includes(piece)),
  );
  return unseen.length > 0 ? `for ${pathsOf(unseen)}, which is not what ${action.prompt.path} showed its critic` : null;
}

function piecesOf(text: string, { path }: Ref): string[] {
  const strings: string[] = path.endsWith(".json") ? [] : [text];
  if (strings.length === 0)
    JSON.parse(text, (_key, value) => (typeof value === "string" ? strings.push(value) : value));
  return strings
    .flatMap((each) => each.split("\n"))
    .map((line) => oneLine(line))
    .filter((line) => line.length >= TELLING_CHARACTERS);
}

function pathsOf(refs: Ref[]): string {
  return refs.map(({ path }) => path).join(", ");
}
