// Turns the values that a mode's callbacks return into events.
import { pause, setCaveat } from "../engine/lifecycle.ts";
import { closeObjections } from "../engine/objections.ts";
import { forgetShadow } from "../engine/panel.ts";
import { addSource, giveSources } from "../engine/sources.ts";
import type { Turn } from "../engine/turn.ts";
import { userSaid } from "../engine/user-words.ts";
import { layOut } from "../evidence/sources/layout.ts";
import { type Change, type Changes, CONTENT, type NewFile } from "../mode/changes.ts";
import type { Untyped } from "../mode/context.ts";
import { Proof } from "../mode/proofs.ts";
import type { Placed } from "../mode/steps.ts";
import { conform } from "../protocol/schema.ts";
import { contextOf, type Loaded } from "./context.ts";
import { gateIdOf, mustBeWritable } from "./names.ts";

type Effects = { [Key in keyof Change]-?: (turn: Turn, value: NonNullable<Change[Key]>, mode: Loaded) => void };

const EFFECTS: Effects = {
  state(turn, values, mode) {
    for (const [key, value] of stateEntries(turn, mode, values)) turn.emit({ type: "remembered", key, value });
  },
  append(turn, items, mode) {
    for (const [key, item] of stateEntries(turn, mode, items)) turn.emit({ type: "appended", key, item });
  },
  say: (turn, text) => turn.announce(stored(turn, text)),
  note: (turn, { title, text }) => turn.note(title, stored(turn, text)),
  userSaid: (turn, { title, text, question }) => userSaid(turn, title, stored(turn, text), stored(turn, question)),
  caveats(turn, caveats, { definition }) {
    for (const [key, text] of Object.entries(caveats)) {
      if (/^(?:lost|replaced) /.test(key) || ["gate", "run"].includes(definition.steps[key]?.kind ?? ""))
        throw new Error(`The caveat "${key}" is the runtime's own. Use another key.`);
      setCaveat(turn, key, stored(turn, text));
    }
  },
  knowledge: (turn, entries) => turn.know(entries),
  publish(turn, files) {
    for (const [path, text] of Object.entries(files))
      turn.publish(mustBeWritable(turn, path), text, `a${turn.state.actionCount}`);
  },
  write(turn, files) {
    for (const [path, content] of Object.entries(files)) turn.write(mustBeWritable(turn, path), content);
  },
  log: (turn, { type, summary, result }) => turn.log(type, stored(turn, summary), stored(turn, result)),
  verifier: (turn, verifier) => turn.emit({ type: "verifier_declared", verifier }),
  readSources: giveSources,
  pastedSource(turn, pasted) {
    const text = turn.keep("pasted.txt", layOut(pasted));
    const unstated = { finalUrl: null, authors: [], year: null, doi: null, abstractOnly: false, pages: null };
    addSource(turn, {
      ...unstated,
      location: turn.pathOf(text),
      format: "text",
      title: "Pasted text",
      text,
      given: true,
    });
  },
  reopen(turn, names, { definition }) {
    for (const name of names) {
      const step = definition.steps[name];
      if (step?.kind !== "gate") throw new Error(`reopen names "${name}", which is no gate step.`);
      if (step.advisory) forgetShadow(turn, name, gateIdOf(name, step));
      else
        for (const gate of [gateIdOf(name, step), ...(step.alsoDecides ?? [])])
          turn.emit({ type: "gate_changed", gate, status: "pending" });
    }
  },
  proofs(turn, proofs) {
    const values: unknown[] = stored(turn, proofs);
    for (const value of values) {
      const reading = conform(Proof, value);
      if ("problems" in reading) throw new Error(`A proof is malformed: ${reading.problems.join("; ")}.`);
    }
    if (values.length > 0)
      turn.emit({ type: "proofs_given", proofs: turn.keep("proofs.json", JSON.stringify(values)) });
  },
  closeObjections(turn, names, { definition }) {
    for (const name of names) {
      if (definition.steps[name]?.kind !== "critic")
        throw new Error(`closeObjections names "${name}", which is no critic step.`);
      closeObjections(turn, name);
    }
  },
  pause,
};

/** Records the changes, and gives the last route among them. */
export function apply(turn: Turn, mode: Loaded, changes: Changes<Untyped, string>): string | undefined {
  if (!changes) return undefined;
  if (typeof changes === "string") return changes;
  if (typeof changes === "function") return apply(turn, mode, changes(contextOf(mode, turn)));
  if (Array.isArray(changes)) return changes.map((each) => apply(turn, mode, each)).findLast(Boolean);
  if (typeof changes !== "object" || changes instanceof Promise)
    throw new Error("A callback must return changes or a route's name, and only `observe` may be async.");
  for (const [key, value] of Object.entries(changes)) {
    if (!Object.hasOwn(EFFECTS, key))
      throw new Error(`"${key}" is no change that a callback can return. Use: ${Object.keys(EFFECTS).join(", ")}.`);
    if (value !== undefined) EFFECTS[key as keyof Change](turn, value as never, mode);
  }
  return undefined;
}

export function routesOf({ next }: Placed): Record<string, string> {
  return typeof next === "string" ? { next } : { ...next };
}

/** Records a step's changes and gives the route to take. `usual` is for changes that name none. */
export function leave(turn: Turn, mode: Loaded, step: Placed, changes: Changes<Untyped, string>, usual = ""): string {
  const routes = routesOf(step);
  const route = apply(turn, mode, changes) ?? (typeof step.next === "string" ? "next" : usual);
  if (Object.hasOwn(routes, route)) return route;
  const found = route ? `the route "${route}"` : "no route";
  throw new Error(`The step gave ${found}, and its \`next\` has: ${Object.keys(routes).join(", ")}.`);
}

function stateEntries(turn: Turn, { definition }: Loaded, values: object): [string, unknown][] {
  return Object.entries(values).map(([key, value]) => {
    if (!Object.hasOwn(definition.state ?? {}, key))
      throw new Error(`The state has no key "${key}". Give it a first value under \`state\` in defineMode.`);
    return [key, stored(turn, value)];
  });
}

/** A value as the journal will hold it: plain JSON with the user's secrets masked, and its new files stored. */
function stored(turn: Turn, value: unknown): Untyped {
  const text = JSON.stringify(value ?? null, (_key, each: unknown) => {
    if (typeof each === "string") return turn.masked(each).toString();
    const content = (each as NewFile | null)?.[CONTENT];
    return content === undefined ? each : turn.keep((each as NewFile).path.replace(/[^\w.-]+/g, "-"), content);
  });
  return JSON.parse(text);
}
