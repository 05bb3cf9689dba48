import type { State } from "../engine/state.ts";
import type { Progress, Work } from "../hosts/headless/cycle.ts";
import { plural } from "../protocol/text.ts";
import { peek } from "../store/load.ts";
import type { Place } from "../store/project.ts";
import { printable } from "./printable.ts";

export interface Display {
  report(progress: Progress): void;
  close(): void;
}

interface Working {
  label: string;
  since: number;
  activity?: string;
}

const LONG_DOCUMENT_PAGES = 50;
const MARKS = { accepted: "✔", rejected: "↺", failed: "✖", stopped: "■" };

/** Progress on stderr: a spinner and a line per finished call on a terminal, plain lines anywhere else. */
export async function openDisplay(place: Place): Promise<Display> {
  const live = process.stderr.isTTY && process.env.TERM !== "dumb";
  // Discarding input would take the terminal out of the mode in which Ctrl-C is a signal.
  const spinner = live ? (await import("ora")).default({ isEnabled: true, discardStdin: false }) : null;
  const began = Date.now();
  const working = new Map<string, Working>();
  let state = peek(place);

  const totals = () => `${clock(Date.now() - began)}, ${spending(state)}`;
  const print = (text: string) => {
    spinner?.stop();
    process.stderr.write(`${printable(text)}\n`);
  };
  const spin = () => {
    if (!spinner || working.size === 0) return;
    const lines = [...working.values()].map(({ label, since, activity }) =>
      fit([label, clock(Date.now() - since), activity].filter(Boolean).join("  ")),
    );
    spinner.text = [...lines, `${totals()}. Ctrl-C pauses.`].join("\n  ");
    if (!spinner.isSpinning) spinner.start();
  };
  const ticker = setInterval(spin, 1000).unref();

  function report(progress: Progress): void {
    if (progress.kind === "notice") print(progress.text);
    else if (progress.kind === "activity") {
      const work = working.get(progress.action.id);
      if (work) work.activity = progress.text;
      if (work && !spinner && isMilestone(progress.text)) print(`${work.label}: ${progress.text}`);
    } else if (progress.kind === "started") {
      state = peek(place);
      const label = labelOf(state, progress.action);
      working.set(progress.action.id, { label, since: Date.now() });
      if (!spinner) print(`${label}: started`);
    } else {
      const { action, result, problems } = progress;
      const { label, since } = working.get(action.id) as Working;
      working.delete(action.id);
      state = peek(place);
      const word = result === "accepted" ? "done" : result;
      print(`${spinner ? `${MARKS[result]} ` : ""}${label}: ${word} after ${clock(Date.now() - since)} (${totals()})`);
      for (const problem of problems) print(problem.replace(/^/gm, "  "));
    }
    spin();
  }

  return {
    report,
    close() {
      clearInterval(ticker);
      spinner?.stop();
    },
  };
}

/** Each fifth of a long document. */
function isMilestone(activity: string): boolean {
  const [, page = 0, pages = 0] = /: page (\d+) of (\d+)$/.exec(activity)?.map(Number) ?? [];
  return pages >= LONG_DOCUMENT_PAGES && page % Math.ceil(pages / 5) === 0;
}

function labelOf({ phase }: State, action: Work): string {
  if (action.kind !== "invoke_agent") return `${phase} ${action.id} runtime (${action.step.replace(/[()]/g, "")})`;
  return `${phase} ${action.id} ${action.role}${action.resume ? " (resumed)" : ""}`;
}

function spending({ calls, costUsd }: State): string {
  return `${plural(calls, "call")}${costUsd ? `, $${costUsd.toFixed(2)}` : ""}`;
}

function clock(ms: number): string {
  const seconds = Math.round(ms / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

function fit(line: string): string {
  const room = (process.stderr.columns || 80) - 3;
  const text = printable(line).replace(/\s/g, " ");
  // The end of a line is what changes: a file's name, or a page count.
  const tail = Math.floor(room / 3);
  return text.length > room ? `${text.slice(0, room - tail - 1)}…${text.slice(-tail)}` : text;
}
