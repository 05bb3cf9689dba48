export { objectId, readBlobs, readNote, shareBlobs, withLf, writeIn } from "./blobs.ts";
export { type DescribedChange, describeChange } from "./change.ts";
export { diffOf } from "./copies.ts";
export type { Change as FileChange } from "./diff.ts";
export { branchOf, committedFiles, committedWithin, headCommit } from "./git.ts";
export { listFiles } from "./list.ts";
export { addedLines, type Loss, lossOf } from "./lost-lines.ts";
export { nameOf, normalPath } from "./paths.ts";
export { isProductFile, isProductFolder } from "./products.ts";
export { isManifest, steersTests } from "./runner-files.ts";
export { holdsPrivateKey, isSecret } from "./secrets.ts";
export { isExecutable, linkTarget, type Stamps, stampFiles, stampProject } from "./stamps.ts";
export {
  type Change,
  changesBetween,
  diffText,
  hashAt,
  isLockfile,
  readBlob,
  snapshotTree,
  type Tree,
  withChanges,
} from "./tree.ts";
export { keepEarlier, keepPresent, putBack } from "./versions.ts";
export { type Restored, refreeze, restoreFiles, takeAsTheUsers, takeAsTheWorkers } from "./watch/answers.ts";
export { baseTree, EMPTY_LEDGER, type Ledger, nextLedger, type Work, withClaim } from "./watch/ledger.ts";
export { type Checked, type Interrupted, type Look, lookAtProject } from "./watch/look.ts";
export type { UnclearEdit } from "./watch/ownership.ts";
