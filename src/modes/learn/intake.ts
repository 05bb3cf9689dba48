import type { Intake, Opening } from "../../engine/mode.ts";
import type { World } from "../../engine/turn.ts";
import { encodingOf } from "../../protocol/text.ts";
import { stamp } from "../../protocol/time.ts";
import { type Memory, packPaths, STATUS, TASKS } from "./pack.ts";
import { record } from "./run-record.ts";

export const QUESTIONS = "input/questions";

/** Saves the question. From here on only its path travels. */
export function openPack(intake: Intake, world: World): Opening<Memory> {
  const saved = intake.path && !intake.name ? nameOfQuestion(intake.path) : null;
  const name = saved && !world.exists(`output/${saved}`) ? saved : freeName(intake, world);
  const source = intake.path ?? questionPath(name);
  return {
    topic: source,
    begin(turn) {
      if (!intake.path) turn.write(source, intake.bytes);
      // Agents' tools read UTF-8 only.
      const copy = encodingOf(intake.bytes) === "utf-8" ? null : turn.store("question-utf8.md", intake.text);
      turn.emit({
        type: "verifier_declared",
        verifier: "An evaluator's scores against a contract written first; no claim is verified (level 4)",
      });
      turn.remember("name", name);
      turn.remember("source", source);
      turn.remember("readable", copy ? turn.pathOf(copy) : source);
      turn.remember("stage", "planning");
      turn.remember("current", null);
      for (const { id } of TASKS) {
        const untouched = { builder: null, evaluator: null, repairs: 0, judgment: null, unjudged: false, rounds: [] };
        turn.remember(id, { status: STATUS.waiting, ...untouched });
      }
      record(turn, "project_started", { project: name, source, output: packPaths(turn).output });
    },
  };
}

export function questionPath(name: string): string {
  return `${QUESTIONS}/question-source-${name}.md`;
}

/** The name that a saved question shares with its first pack. Null for any other file. */
export function nameOfQuestion(path: string): string | null {
  const name = /question-source-([a-z0-9][a-z0-9-]*)\.md$/.exec(path)?.[1];
  return name && path === questionPath(name) ? name : null;
}

export function freeName({ name, words, at }: Intake, world: Pick<World, "exists">): string {
  const topic = words.length < 2 ? [...words, "study", "pack"].slice(0, 2) : words.slice(0, 5);
  for (let copy = 1; ; copy++) {
    const numbered = copy > 1 ? [...topic.slice(0, 4), copy] : topic;
    const free = name ? `${name}${copy > 1 ? `-${copy}` : ""}` : `${numbered.join("-")}-${stamp(at).replace(" ", "-")}`;
    if (!world.exists(`output/${free}`) && !world.exists(questionPath(free))) return free;
  }
}
