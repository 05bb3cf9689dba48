export { objectId, readBlobs, readNote, shareBlobs, withLf, writeIn } from "./blobs.ts";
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
