import fc from "fast-check";
import { MOVES } from "./play.js";

const number = fc.noBias(fc.nat(9999));
const WEIGHTS = { spoiled: 6, failingVerdict: 3, option: 3, redoReached: 2, editArtifact: 2, override: 2, ask: 2 };
const name = fc.constantFrom(...Object.keys(MOVES).flatMap((move) => Array(WEIGHTS[move] ?? 1).fill(move)));
/** Moves come in bursts, since faults hide where two meet, with honest work between them to reach the late phases. */
const lead = fc.constantFrom(0, 0, 0, 0, 1, 1, 2, 3);

export const sequences = fc.noBias(fc.array(fc.tuple(lead, name, number, number), { maxLength: 45, size: "max" }));
