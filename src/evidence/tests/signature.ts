import { createHash } from "node:crypto";
import type { TestRun } from "./report.ts";

const NOISE: [RegExp, string][] = [
  [/^[ \t]*(?:Compiling|Finished|Downloading|Downloaded|Blocking|Updating|Locking|note: run with) .*$/gm, ""],
  [/\[\.\.\. \d+ bytes cut \.\.\.\]/g, ""],
  [/(?:\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:\d\d)?/g, "TIME"],
  [/(duration(?:_ms)?|elapsed|\w*time|start|end|At)("?[:= ] ?"?)\d[\d.e-]*(?: ?m?s\b)?/gi, "$1"],
  [/ ?\(?\b\d+(?:\.\d+)? ?(?:[nµum]?s|seconds?)\b\)?|\(cached\)|, estimated/g, ""],
  [/[^\s"'()]*[/\\][^\s"'()]*/g, "PATH"],
  [/(\.[a-z]{1,4}):\d+(?::\d+)?|\bline \d+/g, "$1"],
  [/\b0x[\da-f]+|\b(?:pid|goroutine|node:) ?\d+|' \(\d+\) panicked/gi, "ID"],
  [/^[ \t]*(?:>[ \t]*)?\d+ ?\|/gm, "|"],
];

/** Equal for two runs that failed in the same way, whatever their timings, paths, line numbers and order. */
export function errorSignature(run: Pick<TestRun, "exitCode" | "timedOut" | "output"> & Partial<TestRun>): string {
  const failed = (run.tests ?? []).filter((test) => test.status === "failed").map((test) => test.id);
  // Where a hanging command was cut off is chance.
  const said = run.timedOut ? [] : steadyLines(run.output);
  const facts = run.timedOut ? ["timeout"] : [run.exitCode, failed.sort(), said];
  return createHash("sha256").update(JSON.stringify(facts)).digest("hex").slice(0, 16);
}

/** The distinct lines of a text, sorted, without spaces and without what differs from run to run. */
export function steadyLines(output: string): string[] {
  // Inside JSON, line ends are escaped.
  const text = output.replace(/\\[nt]/g, "\n").replaceAll("},{", "\n");
  // Long lines are shortened first: the patterns are quadratic in the length of a word.
  const short = text.replace(/(\S{300})\S+/g, "$1");
  const lines = NOISE.reduce((rest, [pattern, by]) => rest.replace(pattern, by), short).split("\n");
  return [...new Set(lines.map((line) => line.replace(/\s+|={2,}/g, "")))].filter(Boolean).sort();
}
