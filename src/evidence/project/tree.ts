export { readBlob } from "./blobs.ts";
export { type Change, changesBetween, diffText } from "./diff.ts";
export { snapshotTree, type Tree } from "./snapshot.ts";
