import type { Snapshot } from "../../protocol/source.ts";

export interface SnapshotOptions {
  maxBytes: number;
  /** For the whole download, redirects included, and again for reading each page. */
  timeoutMs: number;
  allowHosts: readonly string[];
  signal?: AbortSignal;
  /** Called after each page of a PDF. */
  onProgress?(done: number, total: number): void;
}

/** What a file or a server gave, before it is read. */
export interface RawDocument {
  bytes: Buffer;
  name: string;
  contentType: string | null;
  finalUrl: string | null;
}

export type Reading = Omit<Snapshot, "location" | "finalUrl" | "format" | "title"> & { title: string | null };
