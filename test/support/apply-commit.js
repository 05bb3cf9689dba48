import { evolve, seal } from "../../src/engine/evolve.ts";

/** The state after one more commit, as a turn reaches it. The state before is left as it was. */
export const applyCommit = (state, commit) => seal(commit.events.reduce(evolve, state), commit);
