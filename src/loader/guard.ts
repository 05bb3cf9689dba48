// Stops a user's code that throws, never returns or ends the process, and says where that was.
import { runInNewContext } from "node:vm";
import type { Mode } from "../engine/mode.ts";
import type { Scene } from "../engine/turn.ts";
import { EXIT, errorCode, Fault } from "../protocol/fault.ts";
import { howToRaise, LIMITS } from "../protocol/settings.ts";
import { oneLine, plural, visible } from "../protocol/text.ts";
import { ENTRY, type ModeSource } from "./folder.ts";

/** Only a user's mode has a source. */
export type LoadedMode = Mode & { source?: ModeSource };

/** A place in a mode's folder. */
interface Spot {
  file: string;
  line?: number;
}

export interface Flaw extends Spot {
  step?: string;
  text: string;
}

export class ModeFault extends Fault {
  readonly flaws: Flaw[];

  constructor(message: string, flaws: Flaw[]) {
    super(visible(message), EXIT.badInput);
    this.flaws = flaws;
  }
}

/** What of a mode is at work. */
export interface Site {
  step?: string;
  callback?: string;
}

/** Innermost last. A stop for time skips every `finally`, so this still names what was running. */
const running: Site[] = [];

/** For the engine's work with a mode, in which what a callback returned may fail later. */
export function guardTurn<T>(scene: Scene, work: () => T): T {
  const { source } = scene.mode as LoadedMode;
  if (!source) return work();
  const site = {
    get step() {
      return scene.state.step;
    },
  };
  try {
    return guard(source, site, work, scene.state.settings.limits.callback_seconds);
  } catch (error) {
    // Before its first line there is no session to go on with.
    if (error instanceof ModeFault && scene.state.seq > 0) error.message += ` ${howToMend(scene.state.id)}`;
    throw error;
  }
}

export function guard<T>(source: ModeSource, site: Site, work: () => T, limit?: number): T {
  const seconds = limit ?? LIMITS.callback_seconds;
  const depth = running.push(site) - 1;
  const { exit } = process;
  process.exit = refuseExit;
  try {
    return depth > 0 ? work() : runInNewContext("work()", { work }, { timeout: seconds * 1000, displayErrors: false });
  } catch (error) {
    if (errorCode(error) !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw blame(source, site, error);
    const advice = limit ? ` If it needs longer, ${howToRaise("callback_seconds")}.` : "";
    throw modeFault(source, running.at(-1) ?? site, `It did not return within ${seconds} s.${advice}`);
  } finally {
    process.exit = exit;
    running.length = depth;
  }
}

export function refuseExit(): never {
  throw new Error("It called process.exit, which a mode may not do. Throw an error instead.");
}

/** A refusal stays as it is, and so does an error of the disk that none of the mode's lines led to. */
export function blame(source: ModeSource, site: Site, error: unknown): unknown {
  const { name = "", message = "", stack = "" } = error instanceof Error ? error : { message: String(error) };
  const spot = spotIn(source, stack.replace(message, ""));
  if (error instanceof Fault || (!spot && (error as NodeJS.ErrnoException | null)?.syscall)) return error;
  return modeFault(source, site, ["", "Error", "Fault"].includes(name) ? message : `${name}: ${message}`, spot);
}

export function modeFault(
  source: ModeSource,
  { step, callback }: Site,
  cause: string,
  at: Spot = { file: ENTRY },
): ModeFault {
  const where = [step && ` at the step ${step}`, callback && ` in \`${callback}\``].filter(Boolean).join(",");
  const text = oneLine(cause, 1000).replace(/[^.?!]$/, "$&.");
  return new ModeFault(`The mode ${source.name} failed${where} (${spelled(source, at)}): ${text}`, [
    { ...at, step, text },
  ]);
}

export function invalidMode(source: ModeSource, flaws: Flaw[]): ModeFault {
  const lines = flaws.map(
    (flaw) => `\n- ${spelled(source, flaw)}${flaw.step ? `, step ${flaw.step}` : ""}: ${flaw.text}`,
  );
  return new ModeFault(`The mode ${source.name} has ${plural(flaws.length, "fault")}:${lines.join("")}`, flaws);
}

export function howToMend(session: string): string {
  return `No accepted work is lost. Mend the mode, then run: cs-scientist mode reload --session ${session}`;
}

function spelled({ folder }: ModeSource, { file, line }: Spot): string {
  return `${folder}/${file}${line ? `:${line}` : ""}`;
}

/** The innermost place in the mode's own files. */
function spotIn({ folder }: ModeSource, stack: string): Spot | undefined {
  const [, after = ""] = stack.split(`${folder}/`);
  const [, file, line] = /^(.+?):(\d+)/.exec(after) ?? [];
  return file ? { file, line: Number(line) } : undefined;
}
