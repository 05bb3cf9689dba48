export { type DescribedChange, describeChange } from "./change.ts";
export { diffOf } from "./copies.ts";
export { type Change as FileChange, changesBetween, diffText, type TextEdit, withChanges } from "./diff.ts";
export { isLockfile, isSourceCode, isTestMaterial, steersTests } from "./file-kinds.ts";
export { branchOf } from "./git.ts";
export {
  branchesOf,
  commitOf,
  defaultBranch,
  type GitChange,
  gitChange,
  isRepository,
  isWithheld,
  mergeBase,
} from "./git-change.ts";
export { isWithin, nameOf, normalPath } from "./paths.ts";
export type { Tree } from "./snapshot.ts";
export { type Restored, refreeze, restoreFiles, takeAsTheUsers, takeAsTheWorkers } from "./watch/answers.ts";
export { baseTree, EMPTY_LEDGER, type Ledger, nextLedger, type Work, withClaim } from "./watch/ledger.ts";
export { type Checked, type Interrupted, type Look, type LookOptions, lookAtProject } from "./watch/look.ts";
export type { UnclearEdit } from "./watch/ownership.ts";
export { isUntouchedSince } from "./watch/untouched.ts";
