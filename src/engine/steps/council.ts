import type { StepOf } from "../../mode/steps.ts";
import { readFullEnvelope } from "../../protocol/envelope.ts";
import { oneLine } from "../../protocol/text.ts";
import { COUNCIL_SEATS, DEFENCE_FIELDS, RULING_FIELDS } from "../../protocol/verdict.ts";
import type { Steps } from "../mode.ts";
import type { Scene } from "../turn.ts";
import { userSaid } from "../user-words.ts";

/** Entered at `name`: the person's consent, three defenders, the arbiter, and the person's pick. */
export function councilSteps(name: string, { brief, options, next: onward }: StepOf<"council">): Steps {
  const [defend, weigh, pick] = [`${name}.defend`, `${name}.weigh`, `${name}.pick`];
  const seated = (scene: Scene): { seat: string; option: string }[] =>
    COUNCIL_SEATS.map((seat, at) => ({ seat, option: oneLine(options(scene.context)[at] ?? "") }));
  const optionOf = (scene: Scene, seat: string): string => seated(scene)[COUNCIL_SEATS.indexOf(seat)]?.option ?? "";
  const defence = (scene: Scene, seat: string): Fields => fieldsOf(scene, `${defend}/${seat}`, DEFENCE_FIELDS);

  return {
    [name]: {
      kind: "ask",
      gateId: "COUNCIL",
      question: (scene) =>
        scene.world.render("engine/council", { brief: brief(scene.context), options: seated(scene) }),
      options: ["convene", "decline"],
      accept(turn, choice) {
        if (choice === "decline")
          turn.note("The council", "The user declined it. Choose yourself, say why, and do not ask again.");
        return choice;
      },
      routes: { convene: defend, decline: onward },
    },
    [defend]: {
      kind: "judge",
      title: "Hearing the case for each option",
      role: "cs-scientist-defender",
      payload: (scene) => ({ BRIEF: brief(scene.context), OPTION: optionOf(scene, scene.branch) }),
      read: (reply) => readFullEnvelope(reply, DEFENCE_FIELDS),
      accept: () => "heard",
      each: COUNCIL_SEATS,
      required: true,
      join: () => "heard",
      routes: { heard: weigh },
    },
    [weigh]: {
      kind: "judge",
      title: "Weighing the options",
      role: "cs-scientist-arbiter",
      payload: (scene) => ({
        BRIEF: brief(scene.context),
        ...Object.fromEntries(
          COUNCIL_SEATS.map((seat) => [
            `DEFENDER_${seat}`,
            indented({ OPTION: optionOf(scene, seat), ...defence(scene, seat) }),
          ]),
        ),
      }),
      read: (reply) => readFullEnvelope(reply, RULING_FIELDS),
      accept: () => "weighed",
      routes: { weighed: pick },
    },
    [pick]: {
      kind: "ask",
      gateId: "COUNCIL_PICK",
      question: (scene) =>
        scene.world.render("engine/council-pick", { ...fieldsOf(scene, weigh, RULING_FIELDS), options: seated(scene) }),
      options: COUNCIL_SEATS,
      accept(turn, seat, action) {
        const { BEST_WHEN, WEAKNESS } = defence(turn, seat);
        const others = COUNCIL_SEATS.filter((other) => other !== seat).map((other) => optionOf(turn, other));
        const text = `${optionOf(turn, seat)} | Reason: the user's pick after a council; best when: ${BEST_WHEN} | Discarded: ${others.join("; ")} | Trade-off: ${WEAKNESS}`;
        turn.know([{ id: `council-${action.id}`, section: "Decisions", tag: "DECISION", text }]);
        userSaid(turn, "The user's pick after the council; build on it and do not ask again", optionOf(turn, seat));
        return seat;
      },
      routes: Object.fromEntries(COUNCIL_SEATS.map((seat) => [seat, onward])),
    },
  };
}

type Fields = Record<string, string>;

function fieldsOf(scene: Scene, slot: string, keys: readonly string[]): Fields {
  const reading = readFullEnvelope(scene.read(scene.result(slot)), keys);
  if ("problems" in reading) throw new Error(`The accepted reply of ${slot} cannot be read.`);
  return reading.value;
}

function indented(fields: Fields): string {
  return Object.entries(fields)
    .map(([key, value]) => `  ${key}: ${oneLine(value)}\n`)
    .join("");
}
