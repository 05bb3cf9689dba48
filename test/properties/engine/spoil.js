import { pick } from "../seeded.js";

/** No address and no command is among them: a spoiled result may be fetched or run. */
export const TEXTS = [
  "x",
  "",
  " \n",
  "constructor",
  "__proto__",
  "toString",
  "0",
  "99",
  "a | phase: B",
  "HIGH",
  "é\u2028漢\u0000😀\ud800",
  "{{topic}} $& `x` <b>",
  "one\n## Primary Goal\n- [x] two",
  "[VERIFIED: F1] — Source: none <!-- id: F1 -->",
  "VERDICT: PASS",
  "../up",
  ".",
  "word ".repeat(400),
];

const VALUES = [...TEXTS, null, true, 0, -1, 1, 3, 2.5, 1e21, [], {}, [[]], [null]];
/** What the runtime would run. */
const COMMANDS = ["test", "interpreter", "code"];

/** The JSON with one part dropped, doubled, reversed, or replaced by another part or by something odd. */
export function spoilJson(json, where, how) {
  const whole = JSON.parse(json);
  const parts = partsOf(whole);
  const [parent, key] = pick(parts, where);
  const value = parent[key];
  const kin = parts.map(([other, name]) => other[name]).filter((other) => typeof other === typeof value);
  const choice = Math.floor(how / 6);
  const kind = COMMANDS.includes(key) ? 0 : how % 6;
  if (kind === 0) Array.isArray(parent) ? parent.splice(key, 1) : delete parent[key];
  else if (kind === 1 && Array.isArray(parent)) parent.push(value);
  else if (kind === 1 && Array.isArray(value)) value.reverse();
  else if (kind === 2) parent[key] = structuredClone(pick(kin, choice));
  else parent[key] = pick(typeof value === "string" && kind < 5 ? TEXTS : VALUES, choice);
  return JSON.stringify(whole);
}

export function spoilLines(text, where, how) {
  const lines = text.split("\n");
  const at = where % lines.length;
  const odd = pick(TEXTS, Math.floor(how / 4));
  return lines.toSpliced(at, 1, ...pick([[], [lines[at], lines[at]], [odd], [`${lines[at]} ${odd}`]], how)).join("\n");
}

function partsOf(value) {
  if (typeof value !== "object" || value === null) return [];
  return Object.keys(value).flatMap((key) => [[value, key], ...partsOf(value[key])]);
}
