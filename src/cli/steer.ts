// The commands by which a person steers a session that someone else may be driving.
import { MANUAL } from "../protocol/action.ts";
import { badInput, EXIT } from "../protocol/fault.ts";
import type { Priority } from "../protocol/records.ts";
import { bug, changeGoal, hint, pause, redo, ref } from "../runtime/index.ts";
import { witness } from "../runtime/witness.ts";
import type { Place } from "../store/project.ts";
import { placeToSteer, type SessionOptions } from "./options.ts";
import { print } from "./output.ts";

interface GoalOptions extends SessionOptions {
  priority?: Priority;
  reason?: string;
  until?: string;
}

export async function pauseCommand(options: SessionOptions): Promise<number> {
  const place = await witnessed(options, "pause");
  await pause(place);
  print(options, { session: place.id, status: "paused" }, `Paused. ${toGoOn(place)}`);
  return EXIT.done;
}

export async function goalCommand(verb: string, words: string[], options: GoalOptions): Promise<number> {
  if (verb !== "add" && verb !== "done" && verb !== "block") {
    throw badInput(`"${verb}" is not something to do with a goal. Use: cs-scientist goal add|done|block TEXT`);
  }
  const place = await witnessed(options, "goal");
  const { priority, reason, until } = options;
  return done(options, place, await changeGoal(place, { verb, text: words.join(" "), priority, reason, until }));
}

export async function hintCommand(words: string[], options: SessionOptions): Promise<number> {
  const place = await witnessed(options, "hint");
  await hint(place, words.join(" "));
  return done(options, place, "Every later worker and critic will get your hint.");
}

export async function redoCommand(phase: string, options: SessionOptions): Promise<number> {
  const place = await witnessed(options, "redo");
  return done(options, place, `The session is back in ${await redo(place, phase)}. The work so far stays on disk.`);
}

export async function refCommand(location: string, options: SessionOptions): Promise<number> {
  const place = await witnessed(options, "ref");
  await ref(place, location, process.cwd());
  return done(options, place, `${location} will be read before the next step.`);
}

export async function bugCommand(words: string[], options: SessionOptions): Promise<number> {
  const place = placeToSteer(options, "bug");
  await bug(place, words.join(" "), MANUAL);
  return done(options, place, `Reopened. ${toGoOn(place)}`);
}

async function witnessed(options: SessionOptions, command: string): Promise<Place> {
  const place = placeToSteer(options, command);
  await witness(place, command);
  return place;
}

function toGoOn({ id }: Place): string {
  return `To go on: cs-scientist resume --session ${id}`;
}

function done(options: SessionOptions, { id }: Place, line: string): number {
  print(options, { session: id, notices: [line] }, line);
  return EXIT.done;
}
