// A session as its stored data tells it: all that the checks of gates and proofs may know.
import { evolve, seal } from "../../engine/evolve.ts";
import { emptyState, type State } from "../../engine/state.ts";
import type { Ref } from "../../protocol/action.ts";
import type { Commit, Event } from "../../protocol/events.ts";
import { refused } from "../../protocol/fault.ts";
import { hashOf } from "../../protocol/hash.ts";
import { readLooseJson } from "../../protocol/loose-json.ts";
import { decodeText } from "../../protocol/text.ts";
import { readWithin } from "../read-within.ts";
import type { Subject } from "./subject.ts";

export interface Entry {
  event: Event;
  /** The journal line that holds it. */
  seq: number;
  /** The session just before the event, and as its line leaves it. */
  before: State;
  after: State;
}

export interface SessionRecord extends Subject {
  /** As the journal's last line leaves it. */
  state: State;
  entries: Entry[];
  read(ref: Ref): string;
  json<Value>(ref: Ref): Value;
}

export function recordOf(subject: Subject, commits: Commit[]): SessionRecord {
  let state = emptyState();
  const entries = commits.flatMap((commit) => {
    const line = commit.events.map((event) => {
      const before = state;
      state = evolve(state, event);
      return { event, seq: commit.seq, before };
    });
    state = seal(state, commit);
    return line.map((entry) => ({ ...entry, after: state }));
  });
  const read = (ref: Ref): string => {
    const content = readWithin(subject.dir, ref.path);
    if (content && hashOf(content) === ref.hash) return decodeText(content);
    throw refused(`${ref.path} is missing or has changed.`);
  };
  const json = <Value>(ref: Ref): Value => {
    const reading = readLooseJson(read(ref));
    if ("problems" in reading) throw refused(`${ref.path} is not JSON.`);
    return reading.value as Value;
  };
  return { ...subject, state, entries, read, json };
}
