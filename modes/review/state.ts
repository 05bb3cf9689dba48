// What a review remembers.
import type { Sides, Tried } from "cs-scientist/evidence";
import type { Context, Stored } from "cs-scientist/mode";
import type { Found } from "./change.ts";
import type { Finding } from "./findings.ts";

const file = <Value>(): Stored<Value> | null => null;

export const START = {
  change: file<Found>(),
  sides: file<Sides>(),
  /** The test command, until the person declines it. */
  command: null as string | null,
  findings: file<Finding[]>(),
  /** Null if no test of the reviewer's was run. */
  tried: file<Tried>(),
};

export type State = typeof START;
export type ReviewContext = Context<State>;

export const changeOf = ({ json, state }: ReviewContext): Found => json(state.change);
export const findingsOf = ({ json, state }: ReviewContext): Finding[] => (state.findings ? json(state.findings) : []);

/** No runner takes it for a test of the project's. */
export const testFile = ({ session }: ReviewContext): string => `${session.folder}/tests.txt`;
