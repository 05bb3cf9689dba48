export { readBlob, readBlobs } from "./blobs.ts";
export { type Change, changesBetween, diffText, hashAt, isLockfile, withChanges } from "./diff.ts";
export { snapshotTree, type Tree } from "./snapshot.ts";
