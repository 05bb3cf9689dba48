import { splitPrompt } from "../../engine/prompts.ts";
import { slotOf } from "../../protocol/action.ts";
import { durationText } from "../../protocol/time.ts";
import type { Exchange, History, Work } from "./history.ts";
import type { Show } from "./stored.ts";

const MOST_ROWS = 80;
/** Spent on the newest first. A text is shown whole or named by its path, and never cut. */
const MOST_CHARACTERS = 600_000;

const TITLES: Record<Exchange["kind"], string> = {
  handoff: "Handoff",
  question: "Question",
  result: "Result",
  refused: "Refused result",
  problems: "Why it was refused",
  answer: "Answer",
  facts: "What was found",
};
const TONES: Record<Work["status"], string> = { due: "pending", running: "live", done: "pass", withdrawn: "pending" };

export function dollars(usd: number | null): string | null {
  return usd === null ? null : `$${usd.toFixed(usd > 0 && usd < 0.1 ? 3 : 2)}`;
}

export function timeline(history: History, show: Show, withheld: boolean): object {
  const recent = [...history.work.values()].slice(-MOST_ROWS).reverse();
  const longest = Math.max(
    1,
    ...recent.map((work) => (work.action.kind === "human_gate" ? 0 : (work.milliseconds ?? 0))),
  );
  let room = MOST_CHARACTERS;
  const exchange = ({ kind, ref }: Exchange): object => {
    const { path, text, problem } = show(ref);
    const whole = text !== null && kind === "handoff" ? splitPrompt(text).handoff : text;
    const fits = whole !== null && whole.length <= room;
    if (fits) room -= whole.length;
    return { title: TITLES[kind], path, problem, fits, text: fits ? whole : null };
  };
  const rows = recent.map(({ action, phase, at, status, instances, milliseconds, usd, failures, exchanges }) => {
    const person = action.kind === "human_gate";
    return {
      id: action.id,
      who: action.kind === "invoke_agent" ? action.role : person ? "You" : "cs-scientist",
      step: slotOf(action),
      phase,
      at,
      time: at.slice(11, 19),
      status,
      tone: TONES[status],
      instances: instances.join(", "),
      resumed: action.kind === "invoke_agent" && action.resume !== null,
      duration: milliseconds === null ? null : durationText(milliseconds),
      share: milliseconds === null || person ? 0 : Math.max(1, Math.round((100 * milliseconds) / longest)),
      cost: dollars(usd),
      failures: failures.join(", "),
      exchanges: withheld ? [] : exchanges.map(exchange),
    };
  });
  return { rows, withheld, earlier: history.work.size - recent.length };
}
