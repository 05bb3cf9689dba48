export { type Attempt, commitChange } from "./commit.ts";
export { type OwnChange, ownChange } from "./own-change.ts";
